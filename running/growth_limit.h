#pragma once

#include "scenarios/format/cluster_size.h"
#include "trace/trace.h"

namespace scalerace {

// Ends a run with an InputError when its controllers ask for more nodes or pods than the limits allow. The
// reader has checked only what the scenario asks for itself.
class GrowthLimit : public Observer {
 public:
  explicit GrowthLimit(const Scenario& scenario) : name_(scenario.name), size_(scenario) {}

  Kinds kinds() const override { return kinds_of<record::TargetChanged, record::ReplicasChanged>(); }

  void on_record(const Record& record) override {
    if (const auto* target = record.as<record::TargetChanged>()) size_.set(target->group, target->to);
    if (const auto* count = record.as<record::ReplicasChanged>()) size_.set(count->workload, count->to);
    if (!size_.within_limits()) size_.enforce({std::string(name_)}, " at " + format_rounded(record.at));
  }

 private:
  std::string_view name_;
  ClusterSize size_;
};

}  // namespace scalerace
