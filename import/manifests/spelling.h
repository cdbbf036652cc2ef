#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sim/version.h"

// How manifests spell names, versions and placeholders.
namespace scalerace::manifests {

// `scanInterval` gives `scan-interval`.
std::string kebab_case(std::string_view camel_case);

// A version less its suffix, as in `v1.30.2-eks-1552ad0`.
std::optional<Version> parse_release(std::string_view text);

// `{{ x }}`, `${X}`, `$(X)`, `<x>` or `...`
bool has_placeholder(std::string_view text);

}  // namespace scalerace::manifests
