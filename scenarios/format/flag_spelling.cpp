#include <algorithm>

#include "input/scalars.h"
#include "models/all/models.h"
#include "scenarios/format/overrides.h"

namespace scalerace {
namespace {

// A repeated flag gives a list of its values.
void add_flag(Value& flags, std::string_view name, const Value& value) {
  Value& slot = flags.edit(name);
  if (slot.is_null()) {
    slot = value;
    return;
  }
  if (!slot.is_list()) slot = Value::list({slot}).placed_at(value);
  slot.push_back(value);
}

// `--a=b`, `--a b` in one item or two, and a bare `--a` for true.
Value flag_map(const Value& list) {
  const std::span<const Value> items = list.items();
  Value flags = Value::map().placed_at(list);
  for (size_t position = 0; position < items.size(); ++position) {
    const Value& item = items[position];
    std::string_view text = read_text(item, "flags");
    const bool dashed = text.starts_with('-');
    text.remove_prefix(std::min(text.find_first_not_of('-'), text.size()));
    const size_t end = text.find_first_of("= ");
    if (!dashed && end == std::string_view::npos)
      refuse_value(item, "flags", "a flag", "Write it as `--flag=value`.");
    std::string value = "true";
    if (end != std::string_view::npos) {
      value = trimmed(text.substr(end + 1));
    } else if (position + 1 < items.size()) {
      const std::string& next = items[position + 1].text();
      if (!next.starts_with('-') || parse_number(next)) value = read_text(items[++position], "flags");
    }
    add_flag(flags, text.substr(0, end), Value::plain(std::move(value)).placed_at(item));
  }
  return flags;
}

bool needs_respelling(const Value& flags) {
  limits::enforce(std::ssize(flags.items()) + std::ssize(flags.members()), limits::kFlags, "flags",
                  flags.where(), "Leave out those that no program has.");
  const auto is_dashed = [](const Member& flag) { return flag.key.starts_with("--"); };
  return flags.is_list() || std::ranges::any_of(flags.members(), is_dashed);
}

Value respelled(const Value& flags) {
  if (flags.is_list()) return flag_map(flags);
  Value map = Value::map().placed_at(flags);
  for (const auto& [key, value] : flags.members())
    map.set(key.starts_with("--") ? key.substr(2) : key, value);
  return map;
}

}  // namespace

void spell_flags_as_maps(Value& document) {
  for (const Model* model : all_models()) {
    const Value section = document[model->name()];
    for (const auto& [key, flags] : section.members()) {
      if ((key == "flags" || key.ends_with("Flags")) && needs_respelling(flags))
        document.edit(model->name()).set(key, respelled(flags));
    }
  }
  for (size_t group = 0; group < document["nodeGroups"].items().size(); ++group) {
    const Value flags = document["nodeGroups"].items()[group]["flags"];
    if (needs_respelling(flags)) document.edit("nodeGroups").edit(group).set("flags", respelled(flags));
  }
}

}  // namespace scalerace
