#include "analysis/diff/changes.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "scenarios/format/writer.h"

namespace scalerace {
namespace {

constexpr std::array kNoSettings{"version", "name", "description"};

void flatten_into(const Value& value, const std::string& path, FlatSettings& flat) {
  if (value.is_null()) return;
  const std::span<const Value> items = value.items();
  if (path == "nodeGroups" || path == "workloads") {
    for (const Value& item : items) {
      const std::string item_path = path + "." + item["name"].text();
      flatten_into(item, item_path, flat);
      flat[item_path] = kWholeItem;
    }
  } else if (path.ends_with(".hpa.metrics") && !items.empty()) {
    for (size_t index = 0; index < items.size(); ++index) {
      flatten_into(items[index], path + "." + std::to_string(index), flat);
    }
  } else if (value.is_map()) {
    for (const Member& member : value.members()) flatten_into(member.value, path + "." + member.key, flat);
  } else {
    flat[path] = to_inline_yaml(value);
  }
}

// Nothing inside a group or a workload that only one side has is listed beside it.
std::vector<SettingChange> differences(const FlatSettings& base, const FlatSettings& head) {
  FlatSettings either = base;
  either.insert(head.begin(), head.end());
  std::vector<SettingChange> changes;
  for (auto entry = either.begin(); entry != either.end(); ++entry) {
    SettingChange change{entry->first, setting_at(base, entry->first), setting_at(head, entry->first)};
    if (change.base == change.head) continue;
    if (entry->second == kWholeItem) {
      either.erase(either.lower_bound(change.path + "."),
                   either.lower_bound(change.path + "/"));  // `/` follows `.`
    }
    changes.push_back(std::move(change));
  }
  return changes;
}

std::map<std::string, std::vector<Value>> ignored_by_name(const Scenario& scenario) {
  std::map<std::string, std::vector<Value>> by_name;
  for (const Ignored& ignored : scenario.ignored) by_name[ignored.name].push_back(ignored.written);
  return by_name;
}

// Objects move between lines and files, and the sides' paths differ. So a subject counts by its name, and a
// whole file by its own.
std::multiset<std::string> subjects_of(const Note& note) {
  std::multiset<std::string> names;
  for (const auto& [name, where] : note.subjects)
    names.insert(name.empty() && where.line == 0 ? std::filesystem::path(where.file).filename().string()
                                                 : name);
  return names;
}

}  // namespace

FlatSettings flatten_settings(const Value& document) {
  FlatSettings flat;
  for (const Member& member : document.members()) {
    if (std::ranges::count(kNoSettings, member.key) == 0) flatten_into(member.value, member.key, flat);
  }
  return flat;
}

std::optional<std::string> setting_at(const FlatSettings& settings, const std::string& path) {
  const auto found = settings.find(path);
  return found == settings.end() ? std::nullopt : std::optional(found->second);
}

std::vector<SettingChange> changed_settings(const ManifestSide& base, const ManifestSide& head) {
  std::set<std::string> written;
  for (const SettingChange& change :
       differences(flatten_settings(base.fragment), flatten_settings(head.fragment))) {
    written.insert(change.path);
  }
  // The scenarios decide what changed, since `600s` is `10m`. The fragments tell what was written from what
  // follows from it, such as a size from a minimum.
  std::vector<SettingChange> changes =
      differences(flatten_settings(to_value(base.scenario)), flatten_settings(to_value(head.scenario)));
  const auto follows = [&](const SettingChange& change) { return !written.contains(change.path); };
  if (!std::ranges::all_of(changes, follows)) std::erase_if(changes, follows);

  auto in_base = ignored_by_name(base.scenario);
  auto in_head = ignored_by_name(head.scenario);
  auto either = in_base;
  either.insert(in_head.begin(), in_head.end());
  for (const auto& [name, values] : either) {
    if (in_base[name] != in_head[name] || written.contains(name)) {
      changes.push_back({.path = name, .coverage = Coverage::kNotModelled});
    }
  }
  std::ranges::sort(changes, {}, &SettingChange::path);
  return changes;
}

std::vector<std::string> new_warnings(const std::vector<Note>& base, const std::vector<Note>& head) {
  std::map<std::string, std::set<std::multiset<std::string>>> known;
  for (const Note& warning : base) known[warning.kind].insert(subjects_of(warning));
  std::vector<std::string> added;
  for (const Note& warning : head) {
    const std::multiset<std::string> subjects = subjects_of(warning);
    const bool is_known = std::ranges::any_of(
        known[warning.kind], [&](const auto& old) { return std::ranges::includes(old, subjects); });
    if (!is_known && std::ranges::count(added, warning.text) == 0) added.push_back(warning.text);
  }
  return added;
}

}  // namespace scalerace
