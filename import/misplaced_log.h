#pragma once

#include <string>
#include <string_view>

namespace scalerace {

// For a file that could not be read as `wanted`, such as "a scenario": throws NotYaml if it begins like a
// log.
void refuse_if_log(std::string_view beginning, const std::string& file, std::string_view wanted);

}  // namespace scalerace
