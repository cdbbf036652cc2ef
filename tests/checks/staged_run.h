#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "checks/judge.h"
#include "models/all/models.h"
#include "models/autoscaler/settings.h"
#include "models/mcm/settings.h"
#include "scenarios/format/scenario.h"

namespace scalerace::testing {

constexpr GroupId kA{0};
constexpr GroupId kB{1};
constexpr WorkloadId kWeb{0};
constexpr WorkloadId kAgent{1};

// Groups `a` (six nodes) and `b` (none), each for 0 to 10 nodes of 2 CPUs; the Deployment `web`, of which a
// node holds one pod, and the DaemonSet `agent`.
Scenario two_groups();

// A trace that a test writes by hand, and its judge. It begins with each group's settled, empty nodes.
class StagedRun {
 public:
  explicit StagedRun(Scenario scenario = two_groups());

  StagedRun& at(Time time) {
    now_ = time;
    return *this;
  }
  template <class T>
  RecordId emit(T what, Actor actor = autoscaler::kActor, Causes causes = {}) {
    return trace_.emit(actor, std::move(what), causes);
  }

  RecordId loop();
  RecordId write(int to, SizeReason reason, GroupId group = kA, RecordId removal = {});
  RecordId ask_removal(const std::vector<int>& machines, SizeReason reason = SizeReason::kUnneeded);
  // A request that commits once, and ends.
  RecordId remove(const std::vector<int>& machines, SizeReason reason = SizeReason::kUnneeded);
  RecordId delete_machine(int machine, DeletionReason reason = DeletionReason::kSurplus,
                          bool registered = true);
  void cordon(int machine, bool cordoned = true);
  void join(int machine, GroupId group = kA);
  RecordId begin(EventKind kind, std::optional<Actor> component = mcm::kManager, GroupId group = {});
  void end(RecordId began, EventKind kind, GroupId group = {});
  void pod(int pod, PodChange change, int machine = -1, PodEnding why = PodEnding::kNone,
           WorkloadId workload = kWeb);

  const Judgement& finish(Time end);
  // The times of one check's violations.
  std::vector<Time> violations(CheckKind check, Time end = 2h);

 private:
  Scenario scenario_;
  Catalog catalog_;
  Names names_{{"a", "b"}, {"web", "agent"}};
  Time now_{};
  Trace trace_{now_};
  Judge judge_;
  std::optional<Judgement> judgement_;
  std::vector<int> targets_{0, 0};
  std::map<int, Time> created_;
  RecordId loop_;
  int loops_ = 0;
};

using Times = std::vector<Time>;

}  // namespace scalerace::testing
