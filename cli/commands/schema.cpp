#include "cli/console.h"
#include "scenarios/format/writer.h"

namespace scalerace::cli {

Command make_schema(Arguments& /*given*/) {
  const auto run = [] {
    print(scenario_schema());
    return Exit::kClean;
  };
  return {"schema",
          "Print the JSON Schema of scenario files, for editors",
          {"scalerace schema > scenario.schema.json"},
          {},
          run};
}

}  // namespace scalerace::cli
