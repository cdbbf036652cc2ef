#pragma once

#include <map>
#include <string>
#include <string_view>

#include "input/value.h"

// What is done to a scenario document's `nodeGroups` and `workloads` before it is read. These pass over what
// has the wrong shape, for the reader to refuse.
namespace scalerace {

// `over`'s fields in place of `base`'s: maps key by key, and groups and workloads by name.
Value merge_scenarios(const Value& base, const Value& over);

// Replaces each item by its `copies`. Returns the path of each copy's original, by the copy's own.
std::map<std::string, std::string> expand_copies(Value& document);

// Calls workloads whose names clash NAMESPACE/NAME.
void qualify_clashing_names(Value& document);

// A workload's NAMESPACE/NAME, and its NAME, whichever of the two it is called by.
std::string qualified_name(const Value& workload);
std::string_view bare_name(const Value& workload);

// Whether `name` is that of one of the item's copies.
bool names_copy_of(const Value& item, std::string_view name);

}  // namespace scalerace
