#include "import/manifests/values.h"

#include "input/yaml_reader.h"

namespace scalerace::manifests {
namespace {

Value wholly_placed_at(const Value& value, const Value& source) {
  return with_children(value, [&](const Value& child) { return wholly_placed_at(child, source); })
      .placed_at(source);
}

}  // namespace

std::string kebab_case(std::string_view camel_case) {
  std::string words;
  for (const char letter : camel_case) {
    if (letter >= 'A' && letter <= 'Z') words += '-';
    words += letter;
  }
  return lower_case(words);
}

std::optional<Version> parse_release(std::string_view text) {
  return parse_version(text.substr(0, text.find_first_of("-+_@")));
}

bool has_placeholder(std::string_view text) {
  return text == "..." || contains_any(text, {"{{", "$"}) || contains(cut(text, '<').second, ">");
}

Value text_at(std::string_view text, const Value& source) {
  return Value::string(std::string(text)).placed_at(source);
}

Value integer_at(int64_t number, const Value& source) { return Value::integer(number).placed_at(source); }

Value list_at(std::string_view comma_separated, const Value& source) {
  Value list = Value::list().placed_at(source);
  for (const std::string_view item : tokens_of(comma_separated, ",")) list.push_back(text_at(item, source));
  return list;
}

bool is_blank(const Value& value) {
  return !value.is_scalar() && value.items().empty() && value.members().empty();
}

bool is_true(const Value& value) { return is_one_of(lower_case(value.text()), {"true", "yes", "on"}); }

Value first_given(std::initializer_list<Value> values) {
  for (const Value& value : values) {
    if (!is_blank(value)) return value;
  }
  return {};
}

Value first_item(const Value& list) { return list.items().empty() ? Value() : list.items().front(); }

std::span<Value> edit_items(Value& map, std::string_view key) {
  const size_t size = map[key].items().size();
  return {size > 0 ? &map.edit(key).edit(size_t{0}) : nullptr, size};
}

void put(Value& map, std::string_view key, const Value& value) {
  if (!is_blank(value)) map.set(key, value);
}

Value only(const Value& map, std::initializer_list<std::string_view> keys) {
  Value part = Value::map().placed_at(map);
  for (const std::string_view key : keys) put(part, key, map[key]);
  return part;
}

Value with_children(const Value& value, const std::function<std::optional<Value>(const Value&)>& change) {
  std::vector<Value> items;
  for (const Value& item : value.items()) {
    if (std::optional<Value> changed = change(item)) items.push_back(std::move(*changed));
  }
  std::vector<Member> members;
  for (const Member& member : value.members()) {
    if (std::optional<Value> changed = change(member.value))
      members.push_back({member.key, std::move(*changed)});
  }
  if (value.is_list()) return Value::list(std::move(items)).placed_at(value);
  return value.is_map() ? Value::map(std::move(members)).placed_at(value) : value;
}

Value without_nulls(const Value& value) {
  return with_children(value, [](const Value& child) {
    return child.is_null() ? std::nullopt : std::optional(without_nulls(child));
  });
}

void enforce_entry_limit(size_t entries, const Value& source) {
  if (entries <= limits::kManifestEntries) return;
  limits::enforce(static_cast<int64_t>(entries), limits::kManifestEntries, "entries of one list or map",
                  source.where(), "Check that the object is one that Kubernetes would take.");
}

void enforce_entry_limits(const Value& value) {
  enforce_entry_limit(value.items().size() + value.members().size(), value);
  for (const Value& item : value.items()) enforce_entry_limits(item);
  for (const Member& member : value.members()) enforce_entry_limits(member.value);
}

Value parse_embedded(const Value& text, std::string_view name) {
  if (!text.is_scalar()) return text;
  try {
    const Value parsed = parse_yaml(text.text(), text.where().file);
    enforce_entry_limits(parsed);
    return wholly_placed_at(parsed, text);
  } catch (const InputError& error) {
    throw InputError(text.where(),
                     fmt::format("line {} of the text in `{}`: {}", error.where().line, name, error.what()),
                     error.hint());
  }
}

Labels to_labels(const Value& map) {
  Labels labels;
  for (const Member& member : map.members()) labels[member.key] = member.value.text();
  return labels;
}

Value resources_at(const ResourceList& resources, const Value& source) {
  std::vector<Member> members;
  for (const auto& [name, amount] : resources) {
    members.push_back({name, Value::plain(to_string(amount)).placed_at(source)});
  }
  return Value::map(std::move(members)).placed_at(source);
}

std::string place_of(const Value& value) { return to_string(value.where()); }

}  // namespace scalerace::manifests
