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

void report_missing_proxies(const Workloads& workloads, Reading& reading) {
  std::vector<std::string> names;
  for (const auto& [id, workload] : workloads) {
    if (workload.pod.is_null()) continue;
    const Value name_space = reading.inventory.find({"default", id.name_space, "Namespace"});
    if (!is_true(
            first_given({workload.pod["metadata"]["wantsSidecar"], name_space["metadata"]["wantsSidecar"]})))
      continue;
    const std::set<std::string> containers = container_names(workload.pod["spec"]);
    if (!containers.contains("istio-proxy") && !containers.contains("linkerd-proxy"))
      names.push_back(workload.name);
  }
  if (names.empty()) return;
  reading.notes.ignore(
      "injected-sidecars",
      fmt::format("the pods lack their service mesh's proxy, which the scheduler and the HPA would "
                  "count ({}). Pipe in `istioctl kube-inject` or `linkerd inject --manual`",
                  list_of(names)),
      Value());
}

}  // namespace scalerace::manifests
