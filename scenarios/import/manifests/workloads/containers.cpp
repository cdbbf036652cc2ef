#include "scenarios/import/manifests/workloads/containers.h"

#include <algorithm>
#include <iterator>
#include <map>

#include "scenarios/import/manifests/values.h"

namespace scalerace::manifests {
namespace {

// Held just above the largest quantity, which the scenario's reader then refuses.
void add_to(ResourceList& sum, const ResourceList& part) {
  for (const auto& [name, amount] : part) {
    sum[name].milli = std::min(sum[name].milli, kLargestQuantity.milli + 1 - amount.milli) + amount.milli;
  }
}

void raise_to(ResourceList& most, const ResourceList& part) {
  for (const auto& [name, amount] : part) most[name] = std::max(most[name], amount);
}

// A missing request takes the limit.
ResourceList requests_of(const Value& container, NeededValues& needed) {
  needed.section(container, "containers");
  const Value resources = needed.section(container["resources"], "resources");
  ResourceList requests = needed.resources(resources["requests"], "requests");
  requests.merge(needed.resources(resources["limits"], "limits"));
  return requests;
}

bool is_sidecar(const Value& container) { return container["restartPolicy"].text() == "Always"; }

}  // namespace

ResourceList pod_requests(const Value& spec, NeededValues& needed) {
  ResourceList running;
  ResourceList starting;
  for (const Value& container : spec["initContainers"].items()) {
    ResourceList with_sidecars = running;
    add_to(with_sidecars, requests_of(container, needed));
    raise_to(starting, with_sidecars);
    if (is_sidecar(container)) running = with_sidecars;
  }
  for (const Value& container : spec["containers"].items()) add_to(running, requests_of(container, needed));
  raise_to(running, starting);
  ResourceList requests = needed.resources(spec["resources"]["requests"], "requests");
  requests.merge(running);
  requests.merge(needed.resources(spec["resources"]["limits"], "limits"));
  add_to(requests, needed.resources(spec["overhead"], "overhead"));
  std::erase_if(requests, [](const auto& request) { return request.second.milli == 0; });
  return requests;
}

std::vector<Value> running_containers(const Value& spec) {
  std::vector<Value> containers(spec["containers"].items().begin(), spec["containers"].items().end());
  std::ranges::copy_if(spec["initContainers"].items(), std::back_inserter(containers), is_sidecar);
  return containers;
}

ResourceList pod_limits(const Value& spec, NeededValues& needed) {
  ResourceList sum;
  std::map<std::string, size_t> limited;
  const std::vector<Value> containers = running_containers(spec);
  for (const Value& container : containers) {
    const ResourceList limits =
        needed.resources(only(container["resources"]["limits"], {"cpu", "memory"}), "limits");
    add_to(sum, limits);
    for (const auto& [name, amount] : limits) limited[name] += amount.milli > 0 ? 1 : 0;
  }
  std::erase_if(sum, [&](const auto& limit) { return limited[limit.first] < containers.size(); });
  ResourceList limits = needed.resources(spec["resources"]["limits"], "limits");
  limits.merge(sum);
  return limits;
}

}  // namespace scalerace::manifests
