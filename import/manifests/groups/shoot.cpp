#include <fmt/format.h>

#include <algorithm>

#include "import/manifests/groups/autoscaler.h"
#include "import/manifests/groups/groups.h"
#include "import/manifests/spelling.h"
#include "import/manifests/values.h"
#include "input/scalars.h"
#include "input/text.h"

namespace scalerace::manifests {
namespace {

std::string autoscaler_flag_of(std::string_view key) {
  if (key == "maxGracefulTerminationSeconds") return "max-graceful-termination-sec";
  if (is_one_of(key, {"startupTaints", "ignoreTaints"})) key.remove_suffix(1);
  return kebab_case(key);
}

// The reader of flags takes a list as one value with commas.
Value joined(const Value& value) {
  if (!value.is_list()) return value;
  std::vector<std::string> parts;
  for (const Value& item : value.items()) parts.push_back(item.text());
  return text_at(fmt::format("{}", fmt::join(parts, ",")), value);
}

void read_shoot_autoscaler(const Value& settings, Reading& reading) {
  AutoscalerConfig& config = reading.cluster.autoscaler;
  for (const auto& [key, value] : settings.members()) {
    if (is_blank(value)) continue;
    if (!config.source) config.source = settings.where();
    const bool stands_in = key == "maxEmptyBulkDelete";
    if (stands_in && !settings["maxScaleDownParallelism"].is_null()) continue;
    const std::string flag = stands_in ? "max-scale-down-parallelism" : autoscaler_flag_of(key);
    if (is_modelled_flag(flag)) {
      put(config.flags, flag, joined(reading.needed.value(value, key)));
    } else {
      reading.notes.ignore("shoot.clusterAutoscaler." + key, "not modelled", value);
    }
  }
}

// Gardener puts the priority expander first as soon as one pool has a priority.
void prepend_priority_expander(const Value& source, AutoscalerConfig& config) {
  const Value& given = config.flags["expander"];
  const std::string expanders = given.is_null() ? "least-waste" : given.text();
  if (!contains(expanders, "priority"))
    config.flags.set("expander", text_at("priority," + expanders, source));
}

void read_control_plane(const Value& kubernetes, Reading& reading) {
  Value& fragment = reading.cluster.fragment;
  reading.cluster.kubernetes_version = kubernetes["version"];
  read_shoot_autoscaler(reading.needed.section(kubernetes["clusterAutoscaler"], "clusterAutoscaler"),
                        reading);
  const Value& manager = kubernetes["kubeControllerManager"];
  const Value hpa = reading.needed.value(manager["horizontalPodAutoscaler"], "horizontalPodAutoscaler");
  for (const auto& [key, value] : hpa.members()) {
    if (!value.is_null())
      fragment.edit("hpa").edit("flags").set("horizontal-pod-autoscaler-" + kebab_case(key), value);
  }
  const Value profile = reading.needed.value(kubernetes["kubeScheduler"]["profile"], "profile");
  if (!profile.is_null()) fragment.edit("scheduler").set("profile", profile);
  const Value& grace = manager["nodeMonitorGracePeriod"];
  if (!grace.is_null() && parse_duration(grace.text()) != 40s) {
    reading.notes.ignore("shoot.nodeMonitorGracePeriod", "a silent node turns not Ready after 40s", grace);
  }
}

void read_machine_types(const Value& profile, Reading& reading) {
  for (const Value& spec : {profile["status"]["cloudProfileSpec"], profile["spec"]}) {
    for (const Value& type : spec["machineTypes"].items()) {
      reading.cluster.machine_types[type["name"].text()] =
          reading.needed.resources(only(type, {"cpu", "memory", "gpu"}), "machineTypes");
    }
  }
}

// Those that the Shoot names are read last, and so win.
void read_cloud_profiles(const Value& shoot_spec, Reading& reading) {
  const std::string wanted =
      first_given({shoot_spec["cloudProfile"]["name"], shoot_spec["cloudProfileName"]}).text();
  for (const bool named : {false, true}) {
    for (const char* kind : {"CloudProfile", "NamespacedCloudProfile"}) {
      for (const auto& [id, profile] : reading.inventory.all(kind)) {
        if ((id.name == wanted) == named) read_machine_types(profile, reading);
      }
    }
  }
}

std::string technical_id(const ObjectId& id, const Value& shoot) {
  if (shoot["status"]["technicalID"].is_scalar()) return shoot["status"]["technicalID"].text();
  const std::string_view project =
      id.name_space.starts_with("garden-") ? cut(id.name_space, '-').second : id.name_space;
  return fmt::format("shoot--{}--{}", project, id.name);
}

}  // namespace

void read_shoot(Reading& reading) {
  const Objects& shoots = reading.inventory.all("Shoot");
  if (shoots.empty()) return read_cloud_profiles(Value(), reading);
  const auto& [id, shoot] = *shoots.begin();
  if (shoots.size() > 1) refuse_second_cluster(shoot, shoots.rbegin()->second);
  const Value& spec = shoot["spec"];
  Cluster& cluster = reading.cluster;
  cluster.is_shoot = true;
  cluster.fragment.set("defaults", text_at("gardener", shoot));
  read_cloud_profiles(spec, reading);
  read_control_plane(spec["kubernetes"], reading);

  const Value kubelet = reading.needed.section(spec["kubernetes"]["kubelet"], "kubelet");
  const Value workers = reading.needed.section(spec["provider"]["workers"], "workers");
  for (const Value& pool : read_list(workers, "workers")) {
    if (reading.needed.section(pool, "workers").is_null()) continue;
    read_worker_pool(pool, kubelet, technical_id(id, shoot), reading);
    if (!pool["priority"].is_null()) prepend_priority_expander(pool["priority"], cluster.autoscaler);
  }
  for (Group& group : cluster.groups) offer_label(group, kRegionLabel, spec["region"]);
  if (contains(cluster.autoscaler.flags["expander"].text(), "priority") &&
      std::ranges::any_of(cluster.groups, [](const Group& group) { return group.fields.find("priority"); })) {
    for (Group& group : cluster.groups) offer(group, "priority", integer_at(0, group.fields));
  }
  if (!is_blank(spec["hibernation"]["schedules"]) || is_true(spec["hibernation"]["enabled"])) {
    reading.notes.ignore("shoot.hibernation", "the cluster is awake throughout", spec["hibernation"]);
  }
}

}  // namespace scalerace::manifests
