#include "import/manifests/groups/autoscaler.h"
#include "import/manifests/groups/groups.h"
#include "models/mcm/settings.h"

namespace scalerace::manifests {
namespace {

// One of a pool's zones, among which its totals are shared out.
struct ZoneShare {
  int index = 0;
  int zones = 1;

  int of(int total) const { return total / zones + (index < total % zones ? 1 : 0); }

  // A percentage is of `total`, and is scaled where the zone's share of that is not the average.
  Value of(const Value& amount, std::string_view name, int total) const {
    const IntOrPercent whole = read_int_or_percent(amount, name);
    if (!whole.percent) return integer_at(of(whole.value), amount);
    if (total % zones == 0) return amount;
    return text_at(fmt::format("{}%", (whole.share(of(total)) * zones + total - 1) / total), amount);
  }
};

void require_name_and_bounds(const Value& pool) {
  for (const char* field : {"name", "minimum", "maximum"}) {
    if (!pool[field].is_null()) continue;
    throw InputError(pool.where(), fmt::format("the worker pool has no `{}`", field),
                     "Give each pool a name, a minimum and a maximum, as Gardener requires.");
  }
}

void read_pool_settings(const Value& pool, Group& group, Reading& reading) {
  offer(group, "machineType", reading.needed.value(pool["machine"]["type"], "machine.type"));
  Value labels = pool["labels"].is_map() ? pool["labels"] : Value::map();
  labels.set(kGardenerPoolLabel, pool["name"]);
  put(labels, "kubernetes.io/arch", pool["machine"]["architecture"]);
  const Value& allowed = pool["systemComponents"]["allow"];
  if (allowed.is_null() || is_true(allowed)) {
    labels.set("worker.gardener.cloud/system-components", text_at("true", pool));
  }
  offer_labels(group, labels);
  offer_taints(group, reading.needed.section_in(pool, "taints"));
  const Value& node_template = pool["providerConfig"]["nodeTemplate"];
  group.capacity = reading.needed.resources(node_template["capacity"], "capacity");
  for (const char* section : {"clusterAutoscaler", "machineControllerManager"}) {
    const Value settings = reading.needed.value_in(pool, section);
    for (const auto& [key, value] : settings.members())
      offer_flag(group, key == "maxEvictRetries" ? "machine-max-evict-retries" : kebab_case(key), value,
                 reading.notes);
  }
}

// Adds a group for each zone of the pool. `prefix` is that of their real names.
void read_worker_pool(const Value& pool, const Value& shoot_kubelet, std::string_view prefix,
                      Reading& reading) {
  NeededValues& needed = reading.needed;
  require_name_and_bounds(pool);
  warn_of_typos(pool,
                {"maxSurge", "maxUnavailable", "zones", "labels", "taints", "priority", "clusterAutoscaler",
                 "machineControllerManager"},
                reading.notes);
  needed.value_in(pool, "name");
  const int minimum = needed.count_in(pool, "minimum").value_or(0);
  const int maximum = needed.count_in(pool, "maximum").value_or(0);
  const Value zones = needed.value_in(pool, "zones");
  const Value surge = first_given({needed.value_in(pool, "maxSurge"), integer_at(1, pool)});
  const Value unavailable = first_given({needed.value_in(pool, "maxUnavailable"), integer_at(0, pool)});
  const Value own_kubelet = needed.section_in(pool["kubernetes"], "kubelet");
  KubeletSettings kubelet;
  read_kubelet_config(own_kubelet.is_null() ? shoot_kubelet : own_kubelet, kubelet, needed);
  kubelet.disk = needed.quantity(pool["volume"]["size"], "volume.size");
  const int count = std::max(1, static_cast<int>(read_list(zones, "zones").size()));
  for (ZoneShare share{0, count}; share.index < count; ++share.index) {
    Group& group =
        add_group(reading.cluster, fmt::format("{}-z{}", pool["name"].text(), share.index + 1), pool);
    group.real_name = fmt::format("{}-{}", prefix, group.name);
    group.real_name_is_guess = true;
    group.pool = pool["name"].text();
    group.provider = mcm::kProvider;
    group.kubelet = kubelet;
    if (!is_blank(zones)) offer(group, "zone", zones.items()[static_cast<size_t>(share.index)]);
    offer(group, "min", integer_at(share.of(minimum), pool["minimum"]));
    offer(group, "max", integer_at(share.of(maximum), pool["maximum"]));
    offer(group, "maxSurge", share.of(surge, "maxSurge", maximum));
    offer(group, "maxUnavailable", share.of(unavailable, "maxUnavailable", minimum));
    offer(group, "priority", needed.value_in(pool, "priority"));
    read_pool_settings(pool, group, reading);
  }
  if (contains(pool["updateStrategy"].text(), "InPlace")) {
    reading.notes.ignore(fmt::format("shoot.workers.{}.updateStrategy", pool["name"].text()),
                         "a rollout replaces the machines", pool["updateStrategy"]);
  }
}

std::string autoscaler_flag_of(std::string_view key) {
  if (key == "maxGracefulTerminationSeconds") return "max-graceful-termination-sec";
  if (is_one_of(key, {"startupTaints", "ignoreTaints", "statusTaints"})) key.remove_suffix(1);
  return kebab_case(key);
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
      put(config.flags, flag, reading.needed.value(value, key));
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
  read_shoot_autoscaler(reading.needed.section_in(kubernetes, "clusterAutoscaler"), reading);
  const Value& manager = kubernetes["kubeControllerManager"];
  const Value hpa = reading.needed.value_in(manager, "horizontalPodAutoscaler");
  for (const auto& [key, value] : hpa.members()) {
    if (!value.is_null())
      fragment.edit("hpa").edit("flags").set("horizontal-pod-autoscaler-" + kebab_case(key), value);
  }
  const Value profile = reading.needed.value_in(kubernetes["kubeScheduler"], "profile");
  if (!profile.is_null()) fragment.edit("scheduler").set("profile", profile);
  const Value& grace = manager["nodeMonitorGracePeriod"];
  if (!grace.is_null()) fragment.set("nodeMonitorGracePeriod", grace);
}

void read_machine_types(const Value& profile, Reading& reading) {
  for (const Value& spec : {profile["status"]["cloudProfileSpec"], profile["spec"]}) {
    for (const Value& type : spec["machineTypes"].items()) {
      reading.cluster.machine_types[type["name"].text()] =
          reading.needed.resources(only(type, {"cpu", "memory", "gpu"}), "machineTypes");
    }
  }
}

// Those that the Shoot names are read last, and so win. Returns their limit on its nodes, if any.
Value read_cloud_profiles(const Value& shoot_spec, Reading& reading) {
  Value limit;
  const std::string wanted =
      first_given({shoot_spec["cloudProfile"]["name"], shoot_spec["cloudProfileName"]}).text();
  for (const bool named : {false, true}) {
    for (const char* kind : {"CloudProfile", "NamespacedCloudProfile"}) {
      for (const auto& [id, profile] : reading.inventory.all(kind)) {
        if ((id.name == wanted) != named) continue;
        read_machine_types(profile, reading);
        if (!named) continue;
        limit = first_given({profile["spec"]["limits"]["maxNodesTotal"],
                             profile["status"]["cloudProfileSpec"]["limits"]["maxNodesTotal"], limit});
      }
    }
  }
  return limit;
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
  if (shoots.empty()) {
    read_cloud_profiles(Value(), reading);
    return;
  }
  const auto& [id, shoot] = *shoots.begin();
  if (shoots.size() > 1) refuse_second_cluster(shoot, shoots.rbegin()->second);
  const Value& spec = shoot["spec"];
  Cluster& cluster = reading.cluster;
  cluster.is_shoot = true;
  cluster.fragment.set("defaults", text_at("gardener", shoot));
  const Value profile_limit = read_cloud_profiles(spec, reading);
  read_control_plane(spec["kubernetes"], reading);

  const Value kubelet = reading.needed.section_in(spec["kubernetes"], "kubelet");
  const Value workers = reading.needed.section_in(spec["provider"], "workers");
  for (const Value& pool : read_list(workers, "workers")) {
    if (reading.needed.section(pool, "workers").is_null()) continue;
    read_worker_pool(pool, kubelet, technical_id(id, shoot), reading);
    // Gardener turns the cluster's health check off where failed machines are kept.
    const Value& preserved = pool["machineControllerManager"]["autoPreserveFailedMachineMax"];
    if (parse_number(preserved.text()).value_or(0) > 0)
      cluster.autoscaler.flags.set("max-total-unready-percentage", integer_at(100, preserved));
    if (!pool["priority"].is_null()) prepend_priority_expander(pool["priority"], cluster.autoscaler);
  }
  limit_nodes_of_shoot(spec, profile_limit, reading);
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
