#include <fmt/format.h>

#include <algorithm>

#include "import/manifests/groups/groups.h"
#include "import/manifests/groups/kubelet_config.h"
#include "import/manifests/spelling.h"
#include "import/manifests/values.h"
#include "input/scalars.h"
#include "input/text.h"
#include "models/mcm/settings.h"

namespace scalerace::manifests {
namespace {

constexpr int kGardenerMinReadySeconds = 500;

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

void read_pool_nodes(const Value& pool, Group& group, Reading& reading) {
  offer(group, "machineType", reading.needed.value(pool["machine"]["type"], "machine.type"));
  Value labels = pool["labels"].is_map() ? pool["labels"] : Value::map();
  labels.set(kGardenerPoolLabel, pool["name"]);
  put(labels, "kubernetes.io/arch", pool["machine"]["architecture"]);
  const Value& allowed = pool["systemComponents"]["allow"];
  if (allowed.is_null() || is_true(allowed)) {
    labels.set("worker.gardener.cloud/system-components", text_at("true", pool));
  }
  offer_labels(group, labels);
  offer_taints(group, reading.needed.section(pool["taints"], "taints"));
  const Value& node_template = pool["providerConfig"]["nodeTemplate"];
  group.capacity = reading.needed.resources(node_template["capacity"], "capacity");
}

void read_pool_flags(const Value& pool, Group& group, Reading& reading) {
  for (const char* section : {"clusterAutoscaler", "machineControllerManager"}) {
    const Value settings = reading.needed.value(pool[section], section);
    for (const auto& [key, value] : settings.members())
      offer_flag(group, kebab_case(key), value, reading.notes);
  }
}

}  // namespace

void read_worker_pool(const Value& pool, const Value& shoot_kubelet, std::string_view prefix,
                      Reading& reading) {
  NeededValues& needed = reading.needed;
  require_name_and_bounds(pool);
  warn_of_typos(pool,
                {"maxSurge", "maxUnavailable", "zones", "labels", "taints", "priority", "clusterAutoscaler",
                 "machineControllerManager"},
                reading.notes);
  needed.value(pool["name"], "name");
  const int minimum = needed.count(pool["minimum"], "minimum").value_or(0);
  const int maximum = needed.count(pool["maximum"], "maximum").value_or(0);
  const Value zones = needed.value(pool["zones"], "zones");
  const Value surge = first_given({needed.value(pool["maxSurge"], "maxSurge"), integer_at(1, pool)});
  const Value unavailable =
      first_given({needed.value(pool["maxUnavailable"], "maxUnavailable"), integer_at(0, pool)});
  const Value own_kubelet = needed.section(pool["kubernetes"]["kubelet"], "kubelet");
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
    offer(group, "minReadySeconds", integer_at(kGardenerMinReadySeconds, pool));
    offer(group, "priority", needed.value(pool["priority"], "priority"));
    read_pool_nodes(pool, group, reading);
    read_pool_flags(pool, group, reading);
  }
  if (contains(pool["updateStrategy"].text(), "InPlace")) {
    reading.notes.ignore(fmt::format("shoot.workers.{}.updateStrategy", pool["name"].text()),
                         "a rollout replaces the machines", pool["updateStrategy"]);
  }
}

}  // namespace scalerace::manifests
