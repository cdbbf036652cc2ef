#include "import/manifests/groups/groups.h"
#include "import/manifests/manifests.h"
#include "input/text.h"

// A group has one name in the manifests, and another in the cloud and in logs.
namespace scalerace {
namespace {

using GroupRenames = std::map<std::string, std::string, std::less<>>;

// For a path such as `nodeGroups.NAME.target`, alone or at the start of a setting or a bound.
std::string with_renamed_group(std::string_view text, const GroupRenames& names) {
  std::string_view rest = text;
  const auto renamed = take(rest, "nodeGroups.") ? names.find(cut(rest, '.').first) : names.end();
  if (renamed == names.end()) return std::string(text);
  return fmt::format("nodeGroups.{}{}", renamed->second, rest.substr(renamed->first.size()));
}

// `holds_group` is whether a scalar here, or the `name` of a map here, is a group's name.
Value with_renamed_groups(const Value& value, bool holds_group, const GroupRenames& names) {
  if (value.is_scalar()) {
    const auto renamed = holds_group ? names.find(value.text()) : names.end();
    const std::string text =
        renamed != names.end() ? renamed->second : with_renamed_group(value.text(), names);
    return text == value.text() ? value : Value::string(text).placed_at(value);
  }
  if (value.is_null()) return value;
  Value result = (value.is_list() ? Value::list() : Value::map()).placed_at(value);
  for (const Value& item : value.items()) result.push_back(with_renamed_groups(item, holds_group, names));
  for (const auto& [key, inner] : value.members()) {
    const bool names_group = is_one_of(key, {"nodeGroups", "nodeGroup"}) || (holds_group && key == "name");
    result.set(with_renamed_group(key, names), with_renamed_groups(inner, names_group, names));
  }
  return result;
}

}  // namespace

std::string Manifests::group_known_as(std::string_view real_name) const {
  const auto& groups = cluster_->groups;
  if (std::ranges::count(groups, real_name, &manifests::Group::name) > 0) return std::string(real_name);
  const std::optional<size_t> found = manifests::find_group_called(*cluster_, real_name);
  return found ? groups[*found].name : std::string();
}

Value Manifests::with_own_group_names(const Value& document) const {
  std::set<std::string> taken;
  for (const Value& group : document["nodeGroups"].items()) taken.insert(group["name"].text());
  GroupRenames names;
  for (const Value& group : cluster_->is_shoot ? document["nodeGroups"].items() : std::span<const Value>()) {
    const std::string& name = group["name"].text();
    const std::string own = name.starts_with("shoot--") ? group_known_as(name) : "";
    if (!own.empty() && taken.insert(own).second) names[name] = own;
  }
  return names.empty() ? document : with_renamed_groups(document, false, names);
}

}  // namespace scalerace
