#pragma once

#include <map>
#include <string>
#include <vector>

#include "input/value.h"
#include "scenarios/format/expectation.h"

namespace scalerace {

// Applies each PATH=VALUE in turn, and expands `copies`. What names one copy is applied last, so it holds
// over what names them all. Returns what expand_copies does. Throws InputError.
std::map<std::string, std::string> override_and_expand(Value& document,
                                                       const std::vector<Override>& overrides);

// One that names no copy.
void apply_override(Value& document, const Override& change);

// The line that holds a PATH's value, or else the innermost map or list on the way to it. Empty if none does.
Location place_of_path(const Value& document, std::string_view path);

// Turns each list of "--flag=value" in a scenario document into a map, which can be merged and overridden.
void spell_flags_as_maps(Value& document);

}  // namespace scalerace
