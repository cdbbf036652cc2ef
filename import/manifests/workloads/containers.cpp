#include <iterator>

#include "import/manifests/workloads/workloads.h"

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
  const Value resources = needed.section_in(container, "resources");
  ResourceList requests = needed.resources(resources["requests"], "requests");
  requests.merge(needed.resources(resources["limits"], "limits"));
  return requests;
}

bool is_sidecar(const Value& container) { return container["restartPolicy"].text() == "Always"; }

void add_missing(Value& amounts, const Value& defaults) {
  for (const auto& [resource, amount] : defaults.members()) {
    if (!amounts.is_scalar() && !amounts.is_list() && amounts[resource].is_null())
      amounts.set(resource, amount);
  }
}

}  // namespace

Value containers_field(const Value& spec) {
  if (spec.is_null()) return {};
  NeededValues needed;  // `pod_requests` has reported any placeholder
  std::set<std::string> names;
  std::vector<Member> all;
  for (const Value& container : running_containers(spec)) {
    const auto measured = [&](const ResourceList& amounts) {
      return only(resources_at(amounts, container), {"cpu", "memory"});
    };
    Value fields = Value::map().placed_at(container);
    put(fields, "requests", measured(requests_of(container, needed)));
    put(fields, "limits", measured(needed.resources(container["resources"]["limits"], "limits")));
    std::string name = container["name"].text();
    while (name.empty() || !names.insert(name).second) name += "container-" + std::to_string(all.size() + 1);
    all.push_back({std::move(name), std::move(fields)});
  }
  return Value::map(std::move(all)).placed_at(spec);
}

// The API server first completes the LimitRange: `max` stands in for `default`, and that or `min` for
// `defaultRequest`.
void add_limit_range(const Value& range, Value& resources) {
  constexpr int kMostDefaults = 16;  // each is copied into every container
  for (const Value& item : range["spec"]["limits"].items()) {
    if (item["type"].text() != "Container") continue;
    for (const char* field : {"default", "max"}) add_missing(resources.edit("limits"), item[field]);
    for (const char* field : {"defaultRequest", "default", "max", "min"})
      add_missing(resources.edit("requests"), item[field]);
    limits::enforce(std::ssize(resources["requests"].members()), kMostDefaults, "resources with a default",
                    item.where(), "Leave out those that never decide where a pod fits.");
  }
}

Value with_default_resources(Value spec, const Value& defaults) {
  for (const char* list : {"containers", "initContainers"}) {
    for (Value& container : edit_items(spec, list)) {
      if (!container.is_map() || container["resources"].is_scalar() || container["resources"].is_list())
        continue;
      Value& resources = container.edit("resources");
      // The container's own limit stands in for its request before any default does.
      const Value own_limits = resources["limits"];
      add_missing(resources.edit("requests"), own_limits);
      for (const char* field : {"requests", "limits"}) add_missing(resources.edit(field), defaults[field]);
    }
  }
  return spec;
}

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
