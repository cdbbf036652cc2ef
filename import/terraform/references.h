#pragma once

#include "import/manifests/values.h"

namespace scalerace::manifests::terraform {

// By address. Each is a map with `address`, `type`, `mode` and `values`.
using Resources = std::map<std::string, Value, std::less<>>;

// `module.a["x.y"].t.n` gives `module`, `a["x.y"]`, `t` and `n`.
std::vector<std::string_view> steps_of(std::string_view address);

// What a user would call a resource that has no name yet: its key, or else its own or its module's name.
std::string name_from_address(std::string_view address);

// The id of a new object is unknown, so only a plan's `configuration` tells what refers to it. This adds to
// an AWS resource what its hidden attributes refer to, as lists of resources under `subnets`, `templates` and
// `groups`, and its provider's `region`.
Value with_references(const Value& resource, const Resources& all, const Value& plan);

}  // namespace scalerace::manifests::terraform
