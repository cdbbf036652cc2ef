#pragma once

#include <map>
#include <string>

#include "scenarios/format/scenario.h"
#include "scenarios/format/value.h"

namespace scalerace {

enum class Detail {
  kFull,     // every default filled in, as `show` prints it
  kCompact,  // without what a reader would fill in again
};

// The scenario as a document that stands alone (no manifests, no series files) and reads back the same.
Value to_value(const Scenario& scenario, Detail detail = Detail::kFull);

// Comments by PATH (`nodeGroups.z3.min`, `events.1`), each put on the lines above its field. That of the
// empty path heads the file. A comment may have several lines.
using Comments = std::map<std::string, std::string, std::less<>>;

// Both end in a newline.
std::string to_yaml(const Value& document, const Comments& comments = {});
std::string to_json(const Value& document);

// On one line, in YAML's flow style: the VALUE of a `--set`.
std::string to_inline_yaml(const Value& value);

// The JSON Schema of a scenario file, as JSON text.
std::string scenario_schema();

// docs/scenario-reference.md.
std::string scenario_reference();

}  // namespace scalerace
