// The containers that a webhook adds to each pod. The scheduler and the HPA count them, and no template has
// them.

#include "import/manifests/workloads/workloads.h"
#include "input/words.h"

namespace scalerace::manifests {
namespace {

std::set<std::string> container_names(const Value& spec) {
  std::set<std::string> names;
  for (const char* list : {"containers", "initContainers"}) {
    for (const Value& container : spec[list].items()) names.insert(container["name"].text());
  }
  return names;
}

bool lacks_a_sidecar(const Value& pod, const Value& name_space) {
  const std::set<std::string> containers = container_names(pod["spec"]);
  const auto lacks = [&](const Value& start) {
    const auto next = containers.lower_bound(start.text());
    return next == containers.end() || !next->starts_with(start.text());
  };
  const bool wants_proxy =
      is_true(first_given({pod["metadata"]["wantsSidecar"], name_space["metadata"]["wantsSidecar"]}));
  return (wants_proxy && !containers.contains("istio-proxy") && !containers.contains("linkerd-proxy")) ||
         std::ranges::any_of(pod["metadata"]["wantsAgents"].items(), lacks);
}

}  // namespace

void add_injected_containers(Workload& workload, const Value& pod) {
  if (!is_live(workload.object) || !workload.pod["spec"]["containers"].is_list()) return;
  const std::set<std::string> own = container_names(workload.pod["spec"]);
  // A pod that lacks one of them is of an older revision.
  if (!std::ranges::includes(container_names(pod["spec"]), own)) return;
  for (const char* list : {"containers", "initContainers"}) {
    if (workload.pod["spec"][list].is_scalar()) continue;
    for (const Value& container : pod["spec"][list].items()) {
      if (!own.contains(container["name"].text())) workload.pod.edit("spec").edit(list).push_back(container);
    }
  }
}

void report_missing_sidecars(const Workloads& workloads, Reading& reading) {
  std::vector<std::string> names;
  for (const auto& [id, workload] : workloads) {
    const Value name_space = reading.inventory.find({"default", id.name_space, "Namespace"});
    if (!workload.pod.is_null() && lacks_a_sidecar(workload.pod, name_space)) names.push_back(workload.name);
  }
  if (names.empty()) return;
  reading.notes.ignore(
      "injected-sidecars",
      fmt::format("the pods lack the containers that they ask a webhook for, which the scheduler and "
                  "the HPA would count ({}). Give a live export with its pods, or pipe in `istioctl "
                  "kube-inject` or `linkerd inject --manual`",
                  list_of(names)),
      Value());
}

}  // namespace scalerace::manifests
