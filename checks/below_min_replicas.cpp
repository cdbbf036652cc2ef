#include <fmt/format.h>

#include "checks/check.h"

namespace scalerace {
namespace {

class BelowMinReplicas : public Handling<Check, record::ReplicasChanged> {
 public:
  explicit BelowMinReplicas(CheckContext& in) : Handling(in, CheckKind::kBelowMinReplicas) {}

  void on(const Record& record, const record::ReplicasChanged& write) override {
    if (record.actor->role != Role::kPodScaler || write.to == write.from || write.to >= write.min_replicas)
      return;
    const std::string& name = context.names.of(write.workload);
    report({.at = record.at,
            .since = record.at,
            .subject = name,
            .message = fmt::format("{} scaled {} from {} to {}, below its minReplicas of {}",
                                   record.actor->title, name, write.from, write.to, write.min_replicas),
            .workload = write.workload,
            .evidence = {record.id}});
  }
};

}  // namespace

std::unique_ptr<Check> check_below_min_replicas(CheckContext& context) {
  return std::make_unique<BelowMinReplicas>(context);
}

}  // namespace scalerace
