#include "import/manifests/groups/groups.h"

#include "models/autoscaler/settings.h"
#include "models/mcm/settings.h"

namespace scalerace::manifests {
namespace {

bool ends_in_words(std::string_view name, std::string_view words) {
  return name.ends_with(words) &&
         (name.size() == words.size() || name[name.size() - words.size() - 1] == '-');
}

// The name less the part after its last dash.
std::string_view less_last_word(std::string_view name) { return name.substr(0, name.rfind('-')); }

// Whether a group that a Shoot or eksctl declares may have been given this name.
bool may_be_called(const Group& group, std::string_view real_name) {
  if (!group.real_name_is_guess) return false;
  if (group.provider == mcm::kProvider) return ends_in_words(real_name, group.name);
  return is_named_after(real_name, group.pool);
}

}  // namespace

Group& add_group(Cluster& cluster, std::string_view name, const Value& source) {
  limits::enforce(std::ssize(cluster.groups) + 1, limits::kNodeGroups, "node groups", source.where(),
                  kOneCluster);
  Group group{.name = std::string(name), .fields = Value::map().placed_at(source)};
  std::set<std::string_view> alike;
  for (const Group& other : cluster.groups) {
    if (other.name.starts_with(name)) alike.insert(other.name);
  }
  for (int number = 2; alike.contains(group.name); ++number) group.name = fmt::format("{}-{}", name, number);
  group.fields.set("name", text_at(group.name, source));
  return cluster.groups.emplace_back(std::move(group));
}

std::optional<size_t> find_group_called(const Cluster& cluster, std::string_view real_name) {
  std::optional<size_t> best;
  for (size_t index = 0; index < cluster.groups.size(); ++index) {
    const Group& group = cluster.groups[index];
    if (group.real_name == real_name) return index;
    if (may_be_called(group, real_name) && (!best || group.name.size() > cluster.groups[*best].name.size()))
      best = index;
  }
  return best;
}

Group& group_called(Cluster& cluster, const std::string& real_name, const Value& source) {
  const std::optional<size_t> known = find_group_called(cluster, real_name);
  Group& group = known ? cluster.groups[*known] : add_group(cluster, real_name, source);
  group.real_name = real_name;
  group.real_name_is_guess = false;
  return group;
}

Group& group_of_autoscaler(Cluster& cluster, std::string_view listed_name, const Value& source) {
  const bool is_mcm = cluster.autoscaler.cloud_provider.text() == "mcm" || listed_name.starts_with("shoot--");
  const std::string_view name = after_last(listed_name, '/');
  const bool has_namespace = is_mcm && contains(name, ".");
  Group& group = group_called(cluster, std::string(has_namespace ? cut(name, '.').second : name), source);
  group.listed = true;
  if (is_mcm) group.provider = mcm::kProvider;
  return group;
}

void refuse_second_cluster(const Value& first, const Value& second) {
  throw InputError(second.where(), "this is a second cluster, after that of " + place_of(first),
                   "Give the files of one cluster at a time.");
}

bool is_named_after(std::string_view real_name, std::string_view pool) {
  if (pool.empty() || !contains(real_name, pool)) return false;
  if (real_name == pool || cut(real_name, '.').first == pool) return true;
  constexpr size_t kUuidLength = 36;
  const std::string eks = fmt::format("eks-{}-", pool);
  if (real_name.starts_with(eks) && real_name.size() == eks.size() + kUuidLength) return true;
  if (contains(real_name, fmt::format("-nodegroup-{}-NodeGroup", pool))) return true;
  if (real_name.starts_with(fmt::format("aks-{}-", pool))) return true;
  if (real_name.starts_with("gke-")) return ends_in_words(less_last_word(less_last_word(real_name)), pool);
  const std::string_view zone = after_last(real_name, '-');
  return zone.size() == 2 && zone[0] == 'z' && ends_in_words(less_last_word(real_name), pool);
}

void offer(Group& group, std::string_view field, const Value& value) {
  if (group.fields[field].is_null()) put(group.fields, field, value);
}

void offer_labels(Group& group, const Value& labels) {
  const Value own = group.fields["node"]["labels"];
  std::vector<Member> all(own.members().begin(), own.members().end());
  std::set<std::string_view> known;
  for (const Member& label : own.members()) known.insert(label.key);
  for (const auto& [key, value] : labels.members()) {
    if (key == kZoneLabel) {
      if (group.fields["zones"].is_null()) offer(group, "zone", value);
    } else if (!known.contains(key)) {
      all.push_back({key, text_at(value.text(), value)});
    }
  }
  if (all.size() == own.members().size()) return;
  group.fields.edit("node").set("labels", Value::map(std::move(all)).placed_at(own));
}

void offer_label(Group& group, std::string_view key, const Value& value) {
  if (value.is_scalar() && !has_placeholder(value.text()))
    offer_labels(group, Value::map({{std::string(key), value}}));
}

void offer_taints(Group& group, const Value& taints) {
  const auto identity = [](const Value& taint) {
    return std::pair(taint["key"].text(), taint["effect"].text());
  };
  std::set<std::pair<std::string, std::string>> known;
  for (const Value& taint : group.fields["node"]["taints"].items()) known.insert(identity(taint));
  for (const Value& taint : taints.items()) {
    if (!known.insert(identity(taint)).second) continue;
    group.fields.edit("node").edit("taints").push_back(only(taint, {"key", "value", "effect"}));
  }
}

void offer_flag(Group& group, std::string_view flag, const Value& value, Notes& notes) {
  if (is_blank(value) || !group.fields["flags"][flag].is_null()) return;
  autoscaler::GroupFlags of_autoscaler;
  mcm::GroupFlags of_mcm;
  for (const SettingList& settings : {declare(of_autoscaler), declare(of_mcm)}) {
    if (std::ranges::count(settings, flag, &Setting::name) > 0)
      return group.fields.edit("flags").set(flag, value);
  }
  notes.ignore(group.path(fmt::format("flags.{}", flag)), "not modelled", value);
}

Value taint_from_text(std::string_view key, const Value& text) {
  const Value effect = text_at(after_last(text.text(), ':'), text);
  Value taint = Value::map({{"key", text_at(key, text)}, {"effect", effect}}).placed_at(text);
  if (const auto value = before_last(text.text(), ':'); !value.empty())
    taint.set("value", text_at(value, text));
  return taint;
}

Value taint_from_flag(const Value& text) {
  const std::string_view key = std::string_view(text.text()).substr(0, text.text().find_first_of("=:"));
  return taint_from_text(key,
                         text_at(text.text().substr(std::min(key.size() + 1, text.text().size())), text));
}

std::string guessed_asg_name(std::string_view node_group) {
  return fmt::format("eks-{}-00000000-0000-0000-0000-000000000000", node_group);
}

}  // namespace scalerace::manifests
