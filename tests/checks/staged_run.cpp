#include "tests/checks/staged_run.h"

#include "models/autoscaler/decisions.h"
#include "models/autoscaler/settings.h"
#include "models/mcm/settings.h"

namespace scalerace::testing {

Scenario two_groups() {
  Scenario scenario;
  const NodeSpec node{.allocatable = {{"cpu", Quantity::whole(2)},
                                      {"memory", Quantity::whole(int64_t{8} << 30)},
                                      {"pods", Quantity::whole(110)}}};
  scenario.groups = {{.name = "a", .max = 10, .size = 6, .node = node},
                     {.name = "b", .max = 10, .node = node}};
  scenario.workloads = {
      {.name = "web", .requests = {{"cpu", Quantity{1500}}}},
      {.name = "agent", .kind = WorkloadKind::kDaemonSet, .requests = {{"cpu", Quantity{100}}}}};
  return scenario;
}

StagedRun::StagedRun(Scenario scenario)
    : scenario_(std::move(scenario)),
      catalog_(scenario_.groups, scenario_.workloads),
      judge_(catalog_, names_, scenario_.checks, checks_of_models(scenario_), true) {
  trace_.subscribe(judge_.observer());
  MachineId machine{0};
  for (const GroupId group : {kA, kB}) {
    const int size = targets_[group.index()] = catalog_.spec(group).size;
    write(size, SizeReason::kInitial, group);
    for (int node = 0; node < size; ++node, ++machine.value) {
      emit(record::MachineChanged{group, machine, MachineChange::kSettled});
      emit(record::NodeChanged{group, machine, NodeChange::kSettled, true});
    }
  }
}

RecordId StagedRun::loop() { return loop_ = emit(autoscaler::LoopStarted{++loops_}); }

RecordId StagedRun::write(int to, SizeReason reason, GroupId group, RecordId removal) {
  const int from = std::exchange(targets_[group.index()], to);
  return emit(record::TargetChanged{group, from, to, reason, loop_, removal},
              reason > SizeReason::kResize ? autoscaler::kActor : actors::kOperator, {removal});
}

RecordId StagedRun::ask_removal(const std::vector<int>& machines, SizeReason reason) {
  record::RemovalRequested request{kA, loop_, reason};
  for (const int machine : machines) request.machines.push_back({machine});
  return emit(request);
}

RecordId StagedRun::remove(const std::vector<int>& machines, SizeReason reason) {
  const RecordId removal = ask_removal(machines, reason);
  const RecordId written = write(targets_[0] - static_cast<int>(machines.size()), reason, kA, removal);
  emit(record::RemovalEnded{kA, removal, Outcome::kOk});
  return written;
}

RecordId StagedRun::delete_machine(int machine, DeletionReason reason, bool registered) {
  return emit(record::MachineDeleting{kA, {machine}, reason, registered, registered ? 1 : 0}, mcm::kManager);
}

void StagedRun::cordon(int machine, bool cordoned) {
  emit(record::NodeChanged{
      kA, {machine}, cordoned ? NodeChange::kCordoned : NodeChange::kUncordoned, true, cordoned});
}

void StagedRun::join(int machine, GroupId group) {
  emit(record::MachineChanged{group, {machine}, MachineChange::kCreated});
  emit(record::MachineChanged{group, {machine}, MachineChange::kLaunched});
  emit(record::NodeChanged{group, {machine}, NodeChange::kReady, true});
}

RecordId StagedRun::begin(EventKind kind, std::optional<Actor> component, GroupId group) {
  record::EventBegan event{.kind = kind, .group = group, .component = component, .until = kNever};
  if (kind == EventKind::kCloudFault) event.cloud_mode = CloudFaultMode::kOutOfCapacity;
  return emit(event, actors::kOperator);
}

void StagedRun::end(RecordId began, EventKind kind, GroupId group) {
  emit(record::EventEnded{began, kind, group}, actors::kOperator);
}

void StagedRun::pod(int pod, PodChange change, int machine, PodEnding why, WorkloadId workload) {
  const bool settled = change == PodChange::kSettled;
  const Time created = created_.try_emplace(pod, settled ? kLongAgo : now_).first->second;
  emit(record::PodChanged{workload,
                          {pod},
                          change,
                          machine < 0 ? GroupId{} : kA,
                          {machine},
                          machine >= 0,
                          settled || change == PodChange::kReady,
                          created,
                          why},
       actors::kCluster);
}

const Judgement& StagedRun::finish(Time end) {
  if (!judgement_) judgement_ = judge_.finish(end);
  return *judgement_;
}

std::vector<Time> StagedRun::violations(CheckKind check, Time end) {
  std::vector<Time> times;
  for (const Violation& violation : finish(end).violations) {
    if (violation.check == check) times.push_back(violation.at);
  }
  return times;
}

}  // namespace scalerace::testing
