#include "import/manifests/notes.h"

#include "input/words.h"

namespace scalerace::manifests {
namespace {

const Value* find_placeholder(const Value& value) {
  if (has_placeholder(value.text())) return &value;
  for (const Value& item : value.items()) {
    if (const Value* found = find_placeholder(item)) return found;
  }
  for (const Member& member : value.members()) {
    if (const Value* found = find_placeholder(member.value)) return found;
  }
  return nullptr;
}

std::string describe(const Note::Subject& subject) {
  if (subject.where.file.empty()) return subject.name;
  const std::string place = to_string(subject.where);
  return subject.name.empty() ? place : fmt::format("{} ({})", place, backticked(subject.name));
}

}  // namespace

void Remarks::add_at(Location where, std::string sentence, std::string name) {
  const auto [entry, is_new] = subjects_.try_emplace(sentence);
  if (is_new) sentences_.push_back(std::move(sentence));
  std::vector<Note::Subject>& subjects = entry->second;
  if (name.empty() && where.file.empty()) return;
  const auto is_same = [&](const Note::Subject& last) {
    return last.name == name && last.where.file == where.file && last.where.line == where.line;
  };
  if (subjects.empty() || !is_same(subjects.back())) subjects.push_back({std::move(name), std::move(where)});
}

void Remarks::append_to(std::vector<Note>& notes) const {
  for (const std::string& sentence : sentences_) {
    const std::vector<Note::Subject>& subjects = subjects_.at(sentence);
    std::vector<std::string> names;
    std::ranges::transform(subjects, std::back_inserter(names), describe);
    notes.emplace_back(names.empty() ? sentence : list_of(names, 6) + ": " + sentence, sentence, subjects);
  }
}

void Notes::stop_unless_allowed(const std::string& name, const std::string& why, std::string_view hint,
                                const Value& source) {
  ignore(name, why, source);
  stops.emplace_back(name, InputError(source.where(), fmt::format("{}: {}", backticked(name), why),
                                      fmt::format("{} To go on without it, list {} under `allowIgnored`.",
                                                  hint, backticked(name))));
}

Value NeededValues::value(const Value& value, std::string_view name) {
  const Value* placeholder = find_placeholder(value);
  if (placeholder == nullptr) return value;
  const Location where = placeholder->where();
  placeholders_.try_emplace({where.file, where.line}, Member{std::string(name), *placeholder});
  return {};
}

Value NeededValues::section(const Value& value, std::string_view name) {
  if (!value.is_scalar()) return value;
  if (!this->value(value, name).is_null()) {
    throw InputError(value.where(),
                     fmt::format("`{}` is a single value, where fields or a list belong", name),
                     "Check the indentation of the lines below it.");
  }
  return {};
}

std::optional<int> NeededValues::count(const Value& value, std::string_view name) {
  if (this->value(value, name).is_null()) return std::nullopt;
  return read_int(value, name);
}

std::optional<Quantity> NeededValues::quantity(const Value& value, std::string_view name) {
  if (this->value(value, name).is_null()) return std::nullopt;
  return read_quantity(value, name);
}

ResourceList NeededValues::resources(const Value& map, std::string_view name) {
  ResourceList amounts;
  const Value rendered = section(map, name);
  for (const Member& member : read_map(rendered, name)) {
    const auto amount = quantity(member.value, fmt::format("{}.{}", name, member.key));
    if (amount) amounts[member.key] = *amount;
  }
  return amounts;
}

void NeededValues::require_all_rendered() const {
  if (placeholders_.empty()) return;
  const Location first = placeholders_.begin()->second.value.where();
  std::vector<std::string> phrases;
  for (const auto& [place, placeholder] : placeholders_) {
    phrases.push_back(fmt::format(
        "{} stands for `{}` ({})", backticked(placeholder.value.text()), placeholder.key,
        place.first == first.file ? fmt::format("line {}", place.second) : place_of(placeholder.value)));
  }
  throw InputError(first, "an unrendered placeholder is where a value is needed: " + list_of(phrases, 8),
                   std::string(kRenderFirst));
}

void warn_of_typos(const Value& map, std::initializer_list<std::string_view> known, Notes& notes) {
  for (const auto& [key, value] : map.members()) {
    if (std::ranges::count(known, key) > 0) continue;
    const std::optional<std::string> meant = nearest_name(key, known);
    if (!meant || map.find(*meant) != nullptr) continue;
    notes.warnings.add_at(value.where(),
                          fmt::format("{} is not read. Did you mean `{}`?", backticked(key), *meant));
  }
}

}  // namespace scalerace::manifests
