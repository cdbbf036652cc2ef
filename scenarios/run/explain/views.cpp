#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "scenarios/checks/narration.h"
#include "scenarios/format/words.h"
#include "scenarios/run/explain/inquiry.h"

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

View view_of(const Inquiry& inquiry, const Memory& memory, const std::string& subject, std::string truth,
             bool differs) {
  return {memory.record.actor, subject, memory.record.at, narrate(memory.record, inquiry.names),
          std::move(truth),    differs};
}

}  // namespace

void add_views(const Inquiry& inquiry, GroupId group, std::vector<View>& views) {
  const std::string& name = inquiry.names.of(group);
  const Census real(inquiry.state, group);
  if (const Memory* memory = inquiry.recalled.last<record::GroupSeen>(group)) {
    const auto& seen = *memory->record.as<record::GroupSeen>();
    const std::string leaving = real.leaving > 0 ? fmt::format(" ({} of them leaving)", real.leaving) : "";
    views.push_back(view_of(
        inquiry, *memory, name,
        fmt::format("target {}: {} Ready{}, {} still to come", real.target, real.ready, leaving, real.coming),
        seen.target != real.target || seen.upcoming != real.coming ||
            seen.ready != real.ready - real.leaving));
  }
  // MCM records only the passes that act, so at rest its last one says nothing of the present.
  const Memory* pass = inquiry.recalled.last<record::MachineSetActed>(group);
  if (pass != nullptr && inquiry.state.of(group).surplus() != 0) {
    views.push_back(view_of(inquiry, *pass, name,
                            fmt::format("target {}: {} active", real.target, inquiry.state.of(group).active),
                            pass->record.as<record::MachineSetActed>()->replicas != real.target &&
                                !inquiry.state.of(group).rolling));
  }
}

void add_views(const Inquiry& inquiry, WorkloadId workload, std::vector<View>& views) {
  const std::string& name = inquiry.names.of(workload);
  const PodCounts& real = inquiry.state.of(workload);
  if (const Memory* memory = inquiry.recalled.last<record::PendingSeen>({}, workload)) {
    const int seen = memory->record.as<record::PendingSeen>()->pods;
    if (seen > 0 || real.pending_pods > 0) {
      views.push_back(view_of(inquiry, *memory, name, count_of(real.pending_pods, "pending pod"),
                              seen != real.pending_pods));
    }
  }
  if (const Memory* memory = inquiry.recalled.last<record::HpaSynced>({}, workload)) {
    std::string truth = fmt::format("{}, {} Ready", count_of(real.replicas, "replica"), real.ready_pods);
    const Memory* load = inquiry.recalled.last<record::LoadChanged>({}, workload);
    if (load != nullptr && load->record.as<record::LoadChanged>()->cpu > 0) {
      truth += fmt::format(", using {}m of CPU", load->record.as<record::LoadChanged>()->cpu);
    }
    views.push_back(view_of(inquiry, *memory, name, std::move(truth),
                            memory->record.as<record::HpaSynced>()->desired != real.replicas));
  }
}

}  // namespace scalerace::explain
