#include "input/json_text.h"
#include "scenarios/format/fields/declarations.h"
#include "scenarios/format/writer.h"

namespace scalerace {

std::string scenario_schema() {
  const Value heading = Value::map({{"$schema", Value::string("http://json-schema.org/draft-07/schema#")}});
  Value schema = merge_patch(heading, fields::file_schema());
  schema.set("title", Value::string("scalerace scenario, version 1"));
  return to_json(schema);
}

}  // namespace scalerace
