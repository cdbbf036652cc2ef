#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "input/scalars.h"
#include "input/text.h"
#include "models/objects/selectors.h"
#include "sim/version.h"

// Small tools for taking manifests apart and building the fragment. Every reader needs these, and the
// headers above.
namespace scalerace::manifests {

Value text_at(std::string_view text, const Value& source);
Value integer_at(int64_t number, const Value& source);
Value list_at(std::string_view comma_separated, const Value& source);

// Null, or an empty list or map.
bool is_blank(const Value& value);
bool is_true(const Value& value);

// The first that is not blank, else a null.
Value first_given(std::initializer_list<Value> values);

// The first item of a list, else a null.
Value first_item(const Value& list);

// The items of the list under the key, to be changed. Empty if there is no such list.
std::span<Value> edit_items(Value& map, std::string_view key);

// Sets the key unless the value is blank.
void put(Value& map, std::string_view key, const Value& value);

// A map with only those of the keys that are not blank.
Value only(const Value& map, std::initializer_list<std::string_view> keys);

// A list or map with each child changed, or left out where `change` gives nothing. Others stay as they are.
Value with_children(const Value& value, const std::function<std::optional<Value>(const Value&)>& change);

// Kubernetes reads a null field as an absent one.
Value without_nulls(const Value& value);

// These refuse a list or map with too many entries, since the readers search those.
void enforce_entry_limit(size_t entries, const Value& source);
void enforce_entry_limits(const Value& value);  // at any depth

// Parses YAML or JSON that a string holds, and places all of it where the string is.
Value parse_embedded(const Value& text, std::string_view name);

Labels to_labels(const Value& map);
Value resources_at(const ResourceList& resources, const Value& source);

// `file:line`
std::string place_of(const Value& value);

// `scanInterval` gives `scan-interval`.
std::string kebab_case(std::string_view camel_case);

// A version less its suffix, as in `v1.30.2-eks-1552ad0`.
std::optional<Version> parse_release(std::string_view text);

// `{{ x }}`, `${X}`, `$(X)`, `<x>` or `...`
bool has_placeholder(std::string_view text);

}  // namespace scalerace::manifests
