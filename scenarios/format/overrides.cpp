// A PATH is walked through the document and its schema together, so that it can name what the document
// leaves to a default, and a key that holds dots.
#include "scenarios/format/overrides.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <ranges>

#include "input/text_stream.h"
#include "input/yaml_reader.h"
#include "scenarios/format/fields/declarations.h"
#include "scenarios/format/named_items.h"

namespace scalerace {
namespace {

bool begins_with_step(std::string_view path, std::string_view step) {
  return !step.empty() && path.starts_with(step) && (path.size() == step.size() || path[step.size()] == '.');
}

std::string_view first_step(std::string_view path) { return path.substr(0, path.find('.')); }

std::span<const Value> forms_of(const Value& schema) {
  return schema["anyOf"].is_list() ? schema["anyOf"].items() : std::span(&schema, 1);
}

// What the first of a schema's forms that has the key says under it; `section` is where a form holds the key.
const Value* find_in_forms(const Value& schema, std::string_view key, const char* section = nullptr) {
  for (const Value& form : forms_of(schema)) {
    if (const Value* found = (section != nullptr ? form[section] : form).find(key)) return found;
  }
  return nullptr;
}

// Of the keys that no field declares: labels, flags, extended resources.
const Value* entry_schema_of(const Value& schema) {
  if (schema["title"].text() == "map" && schema.find("type") == nullptr) return &schema;
  for (const Value& form : forms_of(schema)) {
    if (form["additionalProperties"].is_map()) return form.find("additionalProperties");
    if (form["patternProperties"].is_map()) return &form["patternProperties"].members().front().value;
  }
  return nullptr;
}

Value placed_throughout(const Value& value, const Value& place) {
  Value placed = value.placed_at(place);
  for (size_t position = 0; position < value.items().size(); ++position) {
    placed.edit(position) = placed_throughout(value.items()[position], place);
  }
  if (!value.is_map()) return placed;
  std::vector<Member> members;
  for (const auto& [key, inner] : value.members()) members.push_back({key, placed_throughout(inner, place)});
  return Value::map(std::move(members)).placed_at(place);
}

// The whole PATH of each flag, by its name.
std::map<std::string_view, std::string> paths_of_flags() {
  std::map<std::string_view, std::string> paths;
  for (const auto& [section, schema] : fields::file_schema()["properties"].members()) {
    for (const auto& [key, flags] : schema["properties"].members()) {
      if (flags["title"].text() != "flags") continue;
      for (const Member& flag : forms_of(flags).front()["properties"].members())
        paths.try_emplace(flag.key, fmt::format("{}.{}.{}", section, key, flag.key));
    }
  }
  return paths;
}

// The whole PATH of a flag that was given without its section, and maybe misspelt. A typo for one of the
// `fields` of that place goes first.
std::optional<std::string> path_of_flag(std::string_view rest, const NameList& fields) {
  constexpr std::string_view kFlags = "flags.";
  std::string_view name = rest.substr(rest.starts_with(kFlags) ? kFlags.size() : 0);
  name.remove_prefix(std::min(name.find_first_not_of('-'), name.size()));
  const auto paths = paths_of_flags();
  if (!paths.contains(name) && nearest_name(first_step(rest), fields)) return std::nullopt;
  const std::optional<std::string> nearest = nearest_name(name, std::views::keys(paths));
  return nearest ? std::optional(paths.at(*nearest)) : std::nullopt;
}

std::string hint_for_unknown_field(const Value& schema, std::string_view rest) {
  std::vector<std::string_view> known;
  for (const Value& form : forms_of(schema)) {
    for (const Member& field : form["properties"].members()) {
      if (std::ranges::count(known, field.key) == 0) known.push_back(field.key);
    }
  }
  if (const auto path = path_of_flag(rest, known)) return fmt::format("Did you mean {}?", backticked(*path));
  return known.empty() ? "It takes one value: end the PATH there." : suggest_name(first_step(rest), known);
}

class PathWalk {
 public:
  explicit PathWalk(const Override& change) : change_(change), place_(Value().placed_at(change.where)) {
    if (valid_utf8(change.path) != change.path)
      throw InputError(change.where, "the path is not UTF-8 text", "Set the terminal to UTF-8.");
    try {
      value_ = placed_throughout(parse_yaml(change.value, change.where.file), place_);
    } catch (const InputError& error) {
      throw InputError(change.where, error.what(), error.hint());
    }
  }

  // False, with nothing changed, if the path names a copy that is yet to be made.
  bool apply(Value& document) {
    const bool applied = set(document, fields::file_schema(), change_.path);
    spell_flags_as_maps(document);
    return applied;
  }

 private:
  [[noreturn]] void refuse(std::string_view rest, std::string_view lacks, std::string hint) const {
    const std::string_view path = change_.path;
    const std::string parent =
        rest.size() < path.size() ? backticked(path.substr(0, path.size() - rest.size() - 1)) : "a scenario";
    throw InputError(change_.where,
                     fmt::format("{} has no {} {}", parent, lacks, backticked(first_step(rest))),
                     std::move(hint));
  }

  bool descend(Value& child, const Value& schema, std::string_view rest, size_t step_length) {
    if (step_length < rest.size()) return set(child, schema, rest.substr(step_length + 1));
    child = value_;
    return true;
  }

  bool set(Value& node, const Value& schema, std::string_view rest) {
    if (node.is_null()) node = placed_throughout(schema["default"], place_);
    if (const Value* field = find_in_forms(schema, first_step(rest), "properties")) {
      if (schema["title"].text() == "delay" && node.is_scalar()) {
        node = Value::map({{"min", node}, {"max", node}}).placed_at(place_);
      }
      return descend(as_map(node).edit(first_step(rest)), *field, rest, first_step(rest).size());
    }
    if (const Value* entry = entry_schema_of(schema)) return set_entry(as_map(node), *entry, rest);
    if (const Value* item = find_in_forms(schema, "items")) return set_item(node, *item, rest);
    refuse(rest, "field", hint_for_unknown_field(schema, rest));
  }

  Value& as_map(Value& node) const {
    if (!node.is_map()) node = Value::map().placed_at(place_);
    return node;
  }

  // The key is the longest that the map has with more of a path below it, else all of the rest.
  bool set_entry(Value& map, const Value& schema, std::string_view rest) {
    size_t length = 0;
    for (const auto& [key, value] : map.members()) {
      const bool leads_on = value.is_map() || value.is_list() || key.size() == rest.size();
      if (leads_on && begins_with_step(rest, key)) length = std::max(length, key.size());
    }
    if (length == 0) length = rest.size();
    return descend(map.edit(rest.substr(0, length)), schema, rest, length);
  }

  struct Found {
    size_t position = 0;
    size_t step_length = 0;
  };

  Found find_by_name(const Value& list, std::string_view rest) const {
    Found best;
    bool ambiguous = false;
    for (size_t position = 0; position < list.items().size(); ++position) {
      const Value& item = list.items()[position];
      if (!item["name"].is_scalar()) continue;
      for (const std::string& name : {std::string(bare_name(item)), qualified_name(item)}) {
        if (!begins_with_step(rest, name) || name.size() < best.step_length) continue;
        ambiguous = name.size() == best.step_length;
        best = {position, name.size()};
      }
    }
    if (ambiguous) refuse(rest, "single item", "Name it as NAMESPACE/NAME, or by its position from 0.");
    return best;
  }

  bool set_item(Value& list, const Value& schema, std::string_view rest) {
    if (!list.is_list()) list = Value::list().placed_at(place_);
    Found found = find_by_name(list, rest);
    if (names_copy(list, rest, found.step_length)) return false;
    if (found.step_length == 0) found = {position_in(list, rest), first_step(rest).size()};
    if (found.step_length == rest.size() && value_.is_null()) {
      std::vector<Value> items(list.items().begin(), list.items().end());
      if (found.position < items.size()) items.erase(items.begin() + static_cast<ptrdiff_t>(found.position));
      list = Value::list(std::move(items)).placed_at(list);
      return true;
    }
    if (found.position == list.items().size()) list.push_back(Value());
    return descend(list.edit(found.position), schema, rest, found.step_length);
  }

  static bool names_copy(const Value& list, std::string_view rest, size_t longer_than) {
    return std::ranges::any_of(list.items(), [&](const Value& item) {
      const std::string_view name = rest.substr(0, rest.find('.', item["name"].text().size()));
      return name.size() > longer_than && names_copy_of(item, name);
    });
  }

  // One past the end adds an item.
  size_t position_in(const Value& list, std::string_view rest) const {
    const std::string_view step = first_step(rest);
    size_t position = 0;
    const auto [end, error] = std::from_chars(step.data(), step.data() + step.size(), position);
    const bool is_number = error == std::errc() && end == step.data() + step.size();
    const size_t size = list.items().size();
    if (is_number && (position < size || (position == size && step == rest))) return position;
    std::vector<std::string_view> names;
    for (const Value& item : list.items()) {
      if (item["name"].is_scalar()) names.push_back(item["name"].text());
    }
    refuse(rest, "item",
           is_number || names.empty()
               ? fmt::format("It has {}, counted from 0; setting item {} whole adds one.", size, size)
               : suggest_name(step, names));
  }

  const Override& change_;
  Value place_;
  Value value_;
};

}  // namespace

void apply_override(Value& document, const Override& change) {
  if (PathWalk(change).apply(document)) return;
  throw InputError(change.where, fmt::format("{} names a copy of a copy", backticked(change.path)),
                   "Set `copies` on the original.");
}

Location place_of_path(const Value& document, std::string_view path) {
  const Value* inner = nullptr;
  size_t length = 0;
  const auto consider = [&](std::string_view step, const Value& value) {
    if (step.size() <= length || !begins_with_step(path, step)) return;
    inner = &value;
    length = step.size();
  };
  for (const auto& [key, value] : document.members()) consider(key, value);
  for (size_t position = 0; position < document.items().size(); ++position) {
    const Value& item = document.items()[position];
    consider(std::to_string(position), item);
    if (!item["name"].is_scalar()) continue;
    consider(bare_name(item), item);
    consider(qualified_name(item), item);
  }
  if (inner == nullptr) return {};
  const Location deeper = length < path.size() ? place_of_path(*inner, path.substr(length + 1)) : Location();
  return deeper.line > 0 || inner->where().line == 0 ? deeper : inner->where();
}

std::map<std::string, std::string> override_and_expand(Value& document,
                                                       const std::vector<Override>& overrides) {
  std::vector<const Override*> of_copies;
  for (const Override& change : overrides) {
    if (!PathWalk(change).apply(document)) of_copies.push_back(&change);
  }
  std::map<std::string, std::string> originals = expand_copies(document);
  for (const Override* change : of_copies) apply_override(document, *change);
  originals.merge(expand_copies(document));
  return originals;
}

}  // namespace scalerace
