#include "models/cluster/hpas.h"

namespace scalerace::cluster {

Hpas::Hpas(const Catalog& catalog) {
  for (size_t index = 0; index < catalog.workloads().size(); ++index)
    apply(WorkloadId::at(index), catalog.workloads()[index].hpa, {});
}

void Hpas::apply(WorkloadId workload, const std::optional<HpaSpec>& spec, const Origin& origin) {
  const bool exists = find(workload) != nullptr;
  if (spec && exists) {
    change(workload, origin,
           [&](HorizontalPodAutoscaler& hpa) { hpa.spec = std::make_shared<HpaSpec>(*spec); });
  } else if (spec) {
    create({.id = workload, .spec = std::make_shared<HpaSpec>(*spec)}, origin);
  } else if (exists) {
    erase(workload, origin);
  }
}

}  // namespace scalerace::cluster
