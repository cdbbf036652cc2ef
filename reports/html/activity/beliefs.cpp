#include "reports/html/activity/beliefs.h"

#include <algorithm>

#include "input/words.h"
#include "models/autoscaler/decisions.h"
#include "models/hpa/decisions.h"
#include "models/mcm/decisions.h"

namespace scalerace::html {
namespace {

using Wording = std::string (*)(int64_t);

std::string as_target(int64_t count) { return "target " + std::to_string(count); }
std::string as_coming(int64_t count) { return count_of(count, "node") + " on the way"; }
std::string as_ready_nodes(int64_t count) { return std::to_string(count) + " Ready"; }
std::string as_machines(int64_t count) { return count_of(count, "active machine"); }
std::string as_pending(int64_t count) { return count_of(count, "pending pod"); }
std::string as_replicas(int64_t count) { return count_of(count, "replica"); }

class BeliefReader {
 public:
  BeliefReader(Time at, const RunView& run) : before_(at - 1us), run_(&run) {}

  std::vector<Belief> take() { return std::move(beliefs_); }

  void operator()(const autoscaler::GroupSeen& seen) {
    compare(seen.target, run_->series(seen.group, "target"), as_target);
    // The series also counts the Ready nodes among those that the autoscaler files under `deleted`.
    const StepSeries& ready = run_->series(seen.group, "readyNodes");
    compare(std::clamp<int64_t>(value_at(ready, before_), seen.ready, seen.ready + seen.deleted), ready,
            as_ready_nodes);
    compare(seen.upcoming, history(seen.group).coming_machines, as_coming);
  }
  void operator()(const autoscaler::ScaleUpPlanned& plan) {
    compare(plan.upcoming, history(plan.group).coming_machines, as_coming);
  }
  void operator()(const mcm::MachineSetActed& pass) {
    compare(pass.replicas, run_->series(pass.group, "target"), as_target);
    compare(pass.active, history(pass.group).active_machines, as_machines);
  }
  void operator()(const autoscaler::PendingSeen& seen) {
    compare(seen.pods, run_->series(seen.workload, "pendingPods"), as_pending);
  }
  void operator()(const hpa::HpaSynced& sync) {
    compare(sync.current, run_->series(sync.workload, "replicas"), as_replicas);
  }
  void operator()(const record::Request& request) {
    if (request.committed && request.status != Status::kOk) took_commit_for_failure();
  }
  void operator()(const record::RemovalEnded& end) {
    const auto served = [&end](const Change& change) {
      const auto* write = change.write.as<record::TargetChanged>();
      return write != nullptr && end.removal.valid() && write->removal == end.removal;
    };
    if (end.outcome == Outcome::kApiError && std::ranges::any_of(run_->activity().changes, served)) {
      took_commit_for_failure();
    }
  }

 private:
  const GroupHistory& history(GroupId group) const { return run_->activity().groups.at(group.index()); }
  void compare(int64_t believed, const StepSeries& truth, Wording words) {
    if (!truth.empty()) beliefs_.push_back({words(believed), words(value_at(truth, before_))});
  }
  void took_commit_for_failure() { beliefs_.push_back({"the write failed", "the write committed"}); }

  Time before_;
  const RunView* run_;
  std::vector<Belief> beliefs_;
};

}  // namespace

std::vector<Belief> beliefs_in(const Record& record, Time at, const RunView& run) {
  const bool has_subject = group_of(record).valid() || workload_of(record).valid();
  if (!has_subject && record.as<record::Request>() == nullptr) return {};
  BeliefReader reader(at, run);
  visit_as<autoscaler::GroupSeen, autoscaler::ScaleUpPlanned, mcm::MachineSetActed, autoscaler::PendingSeen,
           hpa::HpaSynced, record::Request, record::RemovalEnded>(record.what, reader);
  return reader.take();
}

std::string correction(const std::vector<Belief>& beliefs) {
  std::string text;
  for (const Belief& belief : beliefs) {
    if (belief.mistaken()) text += (text.empty() ? "in truth: " : ", ") + belief.truth;
  }
  return text;
}

}  // namespace scalerace::html
