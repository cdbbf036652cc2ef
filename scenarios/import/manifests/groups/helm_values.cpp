#include <algorithm>

#include "scenarios/import/manifests/groups/autoscaler.h"
#include "scenarios/import/manifests/values.h"
#include "scenarios/import/text.h"

namespace scalerace::manifests {
namespace {

// A key repeats a flag with a suffix: `balancing-ignore-label_1`.
std::string_view flag_of_key(std::string_view key) { return cut(key, '_').first; }

bool looks_like_autoscaler_values(const Value& values) {
  if (values.find("autoscalingGroups") || values.find("expanderPriorities")) return true;
  if (values["autoDiscovery"].find("clusterName") || values["autoDiscovery"].find("tags")) return true;
  return is_autoscaler_image(values["image"]["repository"].text()) ||
         std::ranges::any_of(values["extraArgs"].members(),
                             [](const Member& flag) { return is_modelled_flag(flag_of_key(flag.key)); });
}

// As Helm merges its files, but a null stays: under `extraArgs` it is a bare flag.
Value merged_values(const Value& base, const Value& over) {
  if (!base.is_map() || !over.is_map()) return over;
  Value merged = base;
  for (const auto& [key, value] : over.members()) merged.set(key, merged_values(base[key], value));
  return merged;
}

void read_discovery(const Value& discovery, AutoscalerConfig& config) {
  const Value& cluster_name = discovery["clusterName"];
  if (cluster_name.text().empty()) return;
  Value tags = Value::list().placed_at(cluster_name);
  for (const Value& tag : discovery["tags"].items()) {
    // The chart renders its tags, and the usual ones use this one value.
    const bool names_cluster = contains(tag.text(), ".Values.autoDiscovery.clusterName");
    const std::string prefix = tag.text().substr(0, tag.text().find("{{"));
    tags.push_back(names_cluster ? text_at(prefix + cluster_name.text(), cluster_name) : tag);
  }
  if (is_blank(tags)) {
    tags.push_back(text_at("k8s.io/cluster-autoscaler/enabled", cluster_name));
    tags.push_back(text_at("k8s.io/cluster-autoscaler/" + cluster_name.text(), cluster_name));
  }
  config.discovery.push_back(tags);
}

void read_listed_groups(const Value& groups, Reading& reading) {
  NeededValues& needed = reading.needed;
  for (const Value& group : groups.items()) {
    if (group["name"].is_null() || group["maxSize"].is_null()) {
      throw InputError(group.where(), "this group lacks `name` or `maxSize`",
                       "Give it `name`, `minSize` and `maxSize`.");
    }
    reading.cluster.autoscaler.nodes.push_back(
        {needed.value(group["name"], "name").text(),
         integer_at(needed.count(group["minSize"], "minSize").value_or(0),
                    first_given({group["minSize"], group})),
         integer_at(needed.count(group["maxSize"], "maxSize").value_or(0), group["maxSize"])});
  }
}

}  // namespace

Value autoscaler_values_in(const Value& document) {
  if (looks_like_autoscaler_values(document)) return document;
  const Value& subchart = document["cluster-autoscaler"];
  return looks_like_autoscaler_values(subchart) ? subchart : Value();
}

Value autoscaler_values_of_release(const Value& object) {
  const Value& spec = object["spec"];
  const Value& helm = spec["source"]["helm"];
  const Value chart = first_given({spec["chart"]["spec"]["chart"], spec["chart"]["name"],
                                   spec["source"]["chart"], spec["chartRef"]["name"]});
  if (!contains(chart.text(), "cluster-autoscaler")) return {};
  return parse_embedded(first_given({spec["values"], helm["valuesObject"], helm["values"]}), "values");
}

void read_helm_values(Reading& reading) {
  Value values;
  for (const Value& file : reading.inventory.helm_values()) values = merged_values(values, file);
  if (values.is_null()) return;
  AutoscalerConfig& config = reading.cluster.autoscaler;
  config.source = first_given({values["extraArgs"], values}).where();
  config.cloud_provider = first_given({values["cloudProvider"], text_at("aws", values)});
  config.priorities = values["expanderPriorities"];
  read_autoscaler_tag(values["image"]["tag"], reading);
  read_listed_groups(reading.needed.section(values["autoscalingGroups"], "autoscalingGroups"), reading);
  read_discovery(values["autoDiscovery"], config);
  const Value extra = reading.needed.section(values["extraArgs"], "extraArgs");
  for (const auto& [key, value] : extra.members()) {
    read_autoscaler_flag(flag_of_key(key), value.is_null() ? Value::boolean(true).placed_at(value) : value,
                         reading);
  }
  for (const Value& list : {extra, values["customArgs"]}) {
    read_autoscaler_arguments({list.items().begin(), list.items().end()}, reading);
  }
}

}  // namespace scalerace::manifests
