#include "scenarios/import/manifests/values.h"

#include <fmt/format.h>

#include "scenarios/format/parse.h"
#include "scenarios/format/yaml_reader.h"
#include "scenarios/import/manifests/text.h"

namespace scalerace::manifests {
namespace {

Value wholly_placed_at(const Value& value, const Value& source) {
  Value placed = value.placed_at(source);
  for (const Member& member : value.members()) placed.set(member.key, wholly_placed_at(member.value, source));
  for (size_t index = 0; index < value.items().size(); ++index) {
    placed.edit(index) = wholly_placed_at(value.items()[index], source);
  }
  return placed;
}

}  // namespace

Value text_at(std::string_view text, const Value& source) {
  return Value::string(std::string(text)).placed_at(source);
}

Value integer_at(int64_t number, const Value& source) { return Value::integer(number).placed_at(source); }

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

void put(Value& map, std::string_view key, const Value& value) {
  if (!is_blank(value)) map.set(key, value);
}

Value only(const Value& map, std::initializer_list<std::string_view> keys) {
  Value part = Value::map().placed_at(map);
  for (const std::string_view key : keys) put(part, key, map[key]);
  return part;
}

Value without_nulls(const Value& value) {
  if (value.is_list()) {
    std::vector<Value> items;
    for (const Value& item : value.items()) {
      if (!item.is_null()) items.push_back(without_nulls(item));
    }
    return Value::list(std::move(items)).placed_at(value);
  }
  if (!value.is_map()) return value;
  std::vector<Member> members;
  for (const Member& member : value.members()) {
    if (!member.value.is_null()) members.push_back({member.key, without_nulls(member.value)});
  }
  return Value::map(std::move(members)).placed_at(value);
}

Value parse_embedded(const Value& text, std::string_view name) {
  if (!text.is_scalar()) return text;
  try {
    return wholly_placed_at(parse_yaml(text.text(), text.where().file), text);
  } catch (const InputError& error) {
    throw InputError(text.where(),
                     fmt::format("line {} of the text in `{}`: {}", error.where().line, name, error.what()),
                     error.mend());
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
