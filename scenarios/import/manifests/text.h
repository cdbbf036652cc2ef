#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/version.h"

namespace scalerace::manifests {

// The parts between any of the characters in `separators`, without the empty ones.
std::vector<std::string_view> tokens_of(std::string_view text, std::string_view separators);

// What stands before the first `separator`, and after it. Without one the second is empty.
std::pair<std::string_view, std::string_view> cut(std::string_view text, char separator);

// All of the text if it has no `separator`.
std::string_view after_last(std::string_view text, char separator);

bool contains(std::string_view text, std::string_view part);
bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices);

// `scanInterval` gives `scan-interval`.
std::string kebab_case(std::string_view camel_case);

// A version less its suffix, as in `v1.30.2-eks-1552ad0`.
std::optional<Version> parse_release(std::string_view text);

// `{{ x }}`, `${X}`, `$(X)`, `<x>` or `...`
bool has_placeholder(std::string_view text);

}  // namespace scalerace::manifests
