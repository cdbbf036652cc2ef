#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "input/value.h"
#include "models/objects/quantity.h"
#include "models/objects/selectors.h"

// Small tools for taking manifests apart and building the fragment.
namespace scalerace::manifests {

Value text_at(std::string_view text, const Value& source);
Value integer_at(int64_t number, const Value& source);

// Null, or an empty list or map.
bool is_blank(const Value& value);
bool is_true(const Value& value);

// The first that is not blank, else a null.
Value first_given(std::initializer_list<Value> values);

// The first item of a list, else a null.
Value first_item(const Value& list);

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

}  // namespace scalerace::manifests
