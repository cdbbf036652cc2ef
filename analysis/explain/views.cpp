#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/explain/query.h"
#include "input/words.h"
#include "models/autoscaler/decisions.h"
#include "models/hpa/decisions.h"
#include "models/mcm/decisions.h"
#include "trace/narration.h"

namespace scalerace::explain {
namespace {

// A group as it really is.
struct Census {
  int target = 0;
  int ready = 0;
  int leaving = 0;  // those of the Ready nodes that take no pods or are being deleted
  int coming = 0;   // units of the target that no machine has yet served

  Census(const ClusterState& state, GroupId group) {
    target = state.of(group).target.value_or(0);
    ready = state.of(group).ready_nodes;
    coming = std::max(0, target - state.of(group).arrived);
    state.for_each_machine([&](const MachineState& node) {
      if (node.group == group && node.ready && (node.deleting || node.cordoned || node.tainted)) ++leaving;
    });
  }
};

View view_of(const Query& query, const Memory& memory, const std::string& subject, std::string truth,
             bool differs) {
  return {memory.record.actor, subject, memory.record.at, narrate(memory.record, query.names),
          std::move(truth),    differs};
}

}  // namespace

void add_views(const Query& query, GroupId group, std::vector<View>& views) {
  const std::string& name = query.names.of(group);
  const Census real(query.state, group);
  if (const Memory* memory = query.recalled.last<autoscaler::GroupSeen>(group)) {
    const auto& seen = *memory->record.as<autoscaler::GroupSeen>();
    const std::string leaving = real.leaving > 0 ? fmt::format(" ({} of them leaving)", real.leaving) : "";
    views.push_back(view_of(
        query, *memory, name,
        fmt::format("target {}: {} Ready{}, {} still to come", real.target, real.ready, leaving, real.coming),
        seen.target != real.target || seen.upcoming != real.coming ||
            seen.ready != real.ready - real.leaving));
  }
  // MCM records only the passes that act, so at rest its last one says nothing of the present.
  const Memory* pass = query.recalled.last<mcm::MachineSetActed>(group);
  if (pass != nullptr && query.state.of(group).surplus() != 0) {
    views.push_back(view_of(
        query, *pass, name, fmt::format("target {}: {} active", real.target, query.state.of(group).active),
        pass->record.as<mcm::MachineSetActed>()->replicas != real.target && !query.state.of(group).rolling));
  }
}

void add_views(const Query& query, WorkloadId workload, std::vector<View>& views) {
  const std::string& name = query.names.of(workload);
  const PodCounts& real = query.state.of(workload);
  if (const Memory* memory = query.recalled.last<autoscaler::PendingSeen>({}, workload)) {
    const int seen = memory->record.as<autoscaler::PendingSeen>()->pods;
    if (seen > 0 || real.pending_pods > 0) {
      views.push_back(view_of(query, *memory, name, count_of(real.pending_pods, "pending pod"),
                              seen != real.pending_pods));
    }
  }
  if (const Memory* memory = query.recalled.last<hpa::HpaSynced>({}, workload)) {
    std::string truth = fmt::format("{}, {} Ready", count_of(real.replicas, "replica"), real.ready_pods);
    const Memory* load = query.recalled.last<record::LoadChanged>({}, workload);
    if (load != nullptr && load->record.as<record::LoadChanged>()->cpu > 0) {
      truth += fmt::format(", using {}m of CPU", load->record.as<record::LoadChanged>()->cpu);
    }
    views.push_back(view_of(query, *memory, name, std::move(truth),
                            memory->record.as<hpa::HpaSynced>()->desired != real.replicas));
  }
}

}  // namespace scalerace::explain
