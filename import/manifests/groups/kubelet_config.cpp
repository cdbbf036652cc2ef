#include "import/manifests/groups/kubelet_config.h"

#include <fmt/format.h>

#include "import/manifests/values.h"
#include "input/parse.h"
#include "input/scalars.h"
#include "input/text.h"

namespace scalerace::manifests {
namespace {

void read_reserved(const Value& map, std::string_view name, ResourceList& reserved, NeededValues& needed) {
  const Value amounts = only(needed.section(map, name), {"cpu", "memory", "ephemeral-storage"});
  for (const auto& [resource, amount] : needed.resources(amounts, name)) reserved[resource] = amount;
  if (const auto disk = needed.quantity(map["ephemeralStorage"], name)) reserved["ephemeral-storage"] = *disk;
}

void read_threshold(const Value& given, const char* resource, KubeletSettings& settings,
                    NeededValues& needed) {
  const std::string_view text = given.text();
  if (text.ends_with('%')) {
    const double percent = parse_number(text.substr(0, text.size() - 1)).value_or(-1);
    if (percent < 0 || percent > 100)
      refuse_value(given, "evictionHard", "a threshold", "Write an amount, or a share from 0% to 100%.");
    // The kubelet takes 100% to switch the threshold off.
    settings.eviction_hard[resource] = {.percent = percent < 100 ? percent : 0};
  } else if (const std::optional<Quantity> amount = needed.quantity(given, "evictionHard")) {
    settings.eviction_hard[resource] = {*amount};
  }
}

}  // namespace

void read_kubelet_config(const Value& config, KubeletSettings& settings, NeededValues& needed) {
  const auto field = [](const Value& map, const char* name, const char* other_name) {
    return first_given({map[name], map[other_name]});
  };
  read_reserved(field(config, "kubeReserved", "kube-reserved"), "kubeReserved", settings.kube_reserved,
                needed);
  read_reserved(field(config, "systemReserved", "system-reserved"), "systemReserved",
                settings.system_reserved, needed);
  const Value eviction = needed.section(field(config, "evictionHard", "eviction-hard"), "evictionHard");
  read_threshold(field(eviction, "memory.available", "memoryAvailable"), "memory", settings, needed);
  read_threshold(field(eviction, "nodefs.available", "nodeFSAvailable"), "ephemeral-storage", settings,
                 needed);
  const std::optional<int> pods = needed.count(field(config, "maxPods", "max-pods"), "maxPods");
  if (pods > 0) settings.max_pods = pods;
}

void report_kubelet_config(const Value& config, std::string_view path, Notes& notes) {
  for (const auto& [key, value] : config.members()) {
    if (is_blank(value) || is_one_of(value.text(), {"0", "none", "None"})) continue;
    const std::string name = fmt::format("{}.{}", path, key);
    if (is_one_of(key, {"podsPerCore", "reservedSystemCPUs", "reserved-cpus", "registerWithTaints",
                        "node-labels", "node-taints"})) {
      notes.ignore_hard_rule(name, "the nodes' size, labels and taints are taken without it", value);
    } else if (is_one_of(key, {"evictionSoft", "eviction-soft", "cpuManagerPolicy", "cpu-manager-policy",
                               "memoryManagerPolicy", "memory-manager-policy", "topologyManagerPolicy",
                               "topology-manager-policy"})) {
      notes.ignore(name, "a kubelet never refuses or evicts a pod", value);
    }
  }
}

}  // namespace scalerace::manifests
