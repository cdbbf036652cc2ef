#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace scalerace {

// `1 node`, `3 nodes`.
std::string count_of(int64_t count, std::string_view noun);

// `a`, `a and b`, `a, b and c`; beyond `most`, `a, b, c and 5 more`.
std::string list_of(const std::vector<std::string>& names, size_t most = 3);

// Whether the text begins as `##[error]`, `##vso[` or `##teamcity[` do. CI systems obey these anywhere in a
// log.
bool begins_ci_command(std::string_view text);

}  // namespace scalerace
