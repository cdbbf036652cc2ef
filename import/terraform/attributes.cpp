#include "import/terraform/attributes.h"

namespace scalerace::manifests::terraform {
namespace {

bool marks_any(const Value& marks) {
  return is_true(marks) || std::ranges::any_of(marks.items(), marks_any) ||
         std::ranges::any_of(marks.members(), marks_any, &Member::value);
}

}  // namespace

bool is_hidden(const Value& value) { return is_one_of(value.text(), {kSensitive, kUnknown}); }

Value first_hidden(const Value& value) {
  for (const Value& item : value.items()) {
    if (Value found = first_hidden(item); !found.is_null()) return found;
  }
  for (const Member& member : value.members()) {
    if (Value found = first_hidden(member.value); !found.is_null()) return found;
  }
  return is_hidden(value) ? value : Value();
}

std::string_view why_hidden(const Value& hidden) {
  return hidden.text() == kSensitive ? "is sensitive" : "is known only after apply";
}

Value hide_marked(const Value& value, const Value& marks, std::string_view stand_in) {
  // An unknown value is missing, but a missing one holds no secret.
  if (!marks_any(marks) || (value.is_null() && stand_in == kSensitive)) return value;
  if (marks.is_scalar() || (!value.is_null() && value.kind() != marks.kind()))
    return text_at(stand_in, value.has_place() ? value : marks);
  enforce_entry_limit(marks.items().size() + marks.members().size(), marks);
  enforce_entry_limit(value.members().size(), value);
  Value masked = value.placed_at(value.has_place() ? value : marks);
  for (const auto& [key, mark] : marks.members()) {
    if (marks_any(mark)) put(masked, key, hide_marked(value[key], mark, stand_in));
  }
  for (size_t position = 0; position < marks.items().size(); ++position) {
    if (position == masked.items().size() && stand_in == kSensitive) break;
    if (position == masked.items().size()) masked.push_back(Value());
    masked.edit(position) = hide_marked(masked.items()[position], marks.items()[position], stand_in);
  }
  return masked;
}

Value hide_at(const Value& value, std::span<const Value> path) {
  if (value.is_null()) return value;
  // An element of a set has no position, so the whole set is hidden.
  if (path.empty() || !path.front().is_scalar() || value.is_scalar()) return text_at(kSensitive, value);
  const std::string& step = path.front().text();
  if (value.is_map())
    return value.find(step) ? value.with(step, hide_at(value[step], path.subspan(1))) : value;
  const int index = value_of(step);
  if (index < 0) return text_at(kSensitive, value);
  Value masked = value;
  if (const auto position = static_cast<size_t>(index); position < value.items().size())
    masked.edit(position) = hide_at(value.items()[position], path.subspan(1));
  return masked;
}

Value attribute_at(const Value& values, std::string_view path) {
  Value found = values;
  for (const std::string_view key : tokens_of(path, ".")) {
    const Value block = found.is_list() ? first_item(found) : found;
    if (is_hidden(block)) return block;
    found = block[key];
  }
  return found;
}

Value known_at(const Value& values, std::string_view path) {
  const Value found = attribute_at(values, path);
  return is_hidden(found) || (found.is_scalar() && found.text().empty()) ? Value() : found;
}

Value Attributes::get(std::string_view path, std::string_view instead) const {
  if (const Value found = attribute_at(values_, path); is_hidden(found))
    assume(fmt::format("`{}` {}, so {}.", path, why_hidden(found), instead));
  return known_at(values_, path);
}

std::optional<int> Attributes::count(std::string_view path, std::string_view instead) const {
  const Value found = get(path, instead);
  return found.is_null() ? std::nullopt : std::optional(read_int(found, path));
}

Value Attributes::entries(std::string_view path) const {
  const Value all = get(path, "it is taken to be empty");
  if (all.is_scalar())
    throw InputError(all.where(), fmt::format("`{}` is a single value, where a list or map belongs", path),
                     "Give the JSON as Terraform wrote it.");
  return with_children(all, [&](const Value& entry) -> std::optional<Value> {
    const Value hidden = first_hidden(entry);
    if (!hidden.is_null())
      assume(fmt::format("an entry of `{}` {}, so it is left out.", path, why_hidden(hidden)));
    return hidden.is_null() && !entry.is_null() ? std::optional(entry) : std::nullopt;
  });
}

void Attributes::report(std::string_view path, const std::string& name, const char* why) const {
  const Value found = known_at(values_, path);
  if (is_blank(found) || is_one_of(found.text(), {"0", "false"}) ||
      known_at(found, "enabled").text() == "false")
    return;
  notes_.ignore(name, why, found);
}

}  // namespace scalerace::manifests::terraform
