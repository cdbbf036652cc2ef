#pragma once

#include <string>
#include <string_view>

#include "input/value.h"

// Tells a log that was given in place of a scenario or of manifests, by its content.
namespace scalerace {

// A few lines of a log can happen to be YAML.
bool is_log_as_yaml(const Value& document);

// Both throw NotYaml. `wanted` is what the file should have been, such as "a scenario".
[[noreturn]] void refuse_log(const std::string& file, std::string_view wanted);
void refuse_if_log(std::string_view beginning, const std::string& file, std::string_view wanted);

}  // namespace scalerace
