#include "reports/html/activity/beliefs.h"

#include <algorithm>

#include "input/words.h"

namespace scalerace::html {
namespace {

using Wording = std::string (*)(int64_t);

std::string as_target(int64_t count) { return "target " + std::to_string(count); }
std::string as_coming(int64_t count) { return count_of(count, "node") + " on the way"; }
std::string as_ready_nodes(int64_t count) { return std::to_string(count) + " Ready"; }
std::string as_machines(int64_t count) { return count_of(count, "active machine"); }
std::string as_pending(int64_t count) { return count_of(count, "pending pod"); }
std::string as_replicas(int64_t count) { return count_of(count, "replica"); }

// Whether the actor saw an error for a write that had committed.
bool lost_reply(const Record& record, const RunView& run) {
  if (const auto* request = record.as<record::Request>())
    return request->committed && request->status != Status::kOk;
  const auto* end = record.as<record::RemovalEnded>();
  if (end == nullptr || end->outcome != Outcome::kApiError || !end->removal.valid()) return false;
  return std::ranges::any_of(run.activity().changes, [end](const Change& change) {
    const auto* write = change.write.as<record::TargetChanged>();
    return write != nullptr && write->removal == end->removal;
  });
}

}  // namespace

std::vector<Belief> beliefs_in(const Record& record, Time at, const RunView& run) {
  if (lost_reply(record, run)) return {{"the write failed", "the write committed"}};
  const Beliefs believed = traits_of(record).believed;
  std::vector<Belief> beliefs;
  const auto compare = [&](std::optional<int> count, const StepSeries& series, Wording words, int slack = 0) {
    if (!count || series.empty()) return;
    const int64_t truth = value_at(series, at - 1us);
    beliefs.push_back({words(std::clamp<int64_t>(truth, *count, *count + slack)), words(truth)});
  };
  if (const GroupId group = group_of(record); group.valid()) {
    const GroupHistory& history = run.activity().groups.at(group.index());
    compare(believed.target, run.series(group, "target"), as_target);
    // The series also counts the Ready nodes that the controller counts as deleted.
    compare(believed.ready_nodes, run.series(group, "readyNodes"), as_ready_nodes, believed.deleted_nodes);
    compare(believed.upcoming_nodes, history.booting_machines, as_coming);
    compare(believed.active_machines, history.working_machines, as_machines);
  }
  if (const WorkloadId workload = workload_of(record); workload.valid()) {
    compare(believed.pending_pods, run.series(workload, "pendingPods"), as_pending);
    compare(believed.replicas, run.series(workload, "replicas"), as_replicas);
  }
  return beliefs;
}

std::string correction(const std::vector<Belief>& beliefs) {
  std::string text;
  for (const Belief& belief : beliefs) {
    if (belief.mistaken()) text += (text.empty() ? "in truth: " : ", ") + belief.truth;
  }
  return text;
}

}  // namespace scalerace::html
