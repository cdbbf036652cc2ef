#include "analysis/explain/state_at_time.h"

#include <algorithm>
#include <utility>

#include "models/autoscaler/decisions.h"
#include "models/hpa/decisions.h"
#include "models/mcm/decisions.h"
#include "trace/narration.h"

namespace scalerace::explain {
namespace {

constexpr size_t kStepsBefore = 12;
constexpr size_t kStepsAfter = 5;

// What must change for a memory to have ended.
int64_t gist_of(const Record& record) {
  if (const auto* node = record.as<autoscaler::NodeJudged>()) return static_cast<int>(node->verdict);
  if (const auto* pods = record.as<autoscaler::PendingJudged>()) return static_cast<int>(pods->verdict);
  if (const auto* held = record.as<autoscaler::ScaleDownHeld>()) return static_cast<int>(held->hold);
  if (const auto* sync = record.as<hpa::HpaSynced>()) return static_cast<int>(sync->rule);
  if (const auto* loop = record.as<autoscaler::LoopEnded>()) return reached_scale_up(loop->exit) ? 1 : 0;
  return record.id.value;
}

}  // namespace

StateAtTime::StateAtTime(const Simulation& simulation, Focus focus)
    : simulation_(&simulation),
      focus_(std::move(focus)),
      state_(simulation.catalog()),
      before_(kStepsBefore, Story::Keep::kLast),
      after_(kStepsAfter, Story::Keep::kFirst) {}

void StateAtTime::on_record(const Record& record) {
  const bool past = record.at <= focus_.at;
  if (bears_on_focus(record)) (past ? before_ : after_).add(record);
  if (past) {
    remember(record);
  } else {
    follow(record);
  }
}

action::WorkloadState StateAtTime::spec(WorkloadId workload) const {
  if (const auto* updated = find_in(updates_, workload)) return **updated;
  const WorkloadSpec& first = simulation_->catalog().spec(workload);
  return {first.pdb, first.annotations, first.hpa};
}

std::optional<StateAtTime::Matter> StateAtTime::matter_of(const Record& record) {
  using namespace record;
  static const Kinds kOfNodes = kinds_of<autoscaler::NodeJudged, MachineDeleting, ScaleDownStarted>();
  static const Kinds kOthers =
      kinds_of<LoadChanged, KeyQueued, TargetChanged, mcm::MachineSetActed, mcm::MachineSetFrozen,
               autoscaler::LoopStarted, autoscaler::LoopEnded, autoscaler::PendingSeen, autoscaler::GroupSeen,
               autoscaler::PendingJudged, autoscaler::OrderChanged, autoscaler::ScaleDownHeld,
               hpa::HpaSynced>();
  const size_t kind = record.what.kind();
  if (has_kind(kOfNodes, kind)) return Matter{kind, group_of(record), {}, machines_of(record).front()};
  if (has_kind(kOthers, kind)) return Matter{kind, group_of(record), workload_of(record), {}};
  return std::nullopt;
}

void StateAtTime::remember(const Record& record) {
  state_.apply(record);
  if (const auto* event = record.as<record::EventBegan>();
      event != nullptr && event->kind == EventKind::kUpdate) {
    const Action& action = simulation_->scenario().events.at(static_cast<size_t>(event->event)).action;
    updates_[event->workload] = std::get<action::Update>(action).after.get();
  }
  if (const auto* pod = record.as<record::PodChanged>(); pod != nullptr && pod->pod == focus_.pod)
    pod_ = record;
  const std::optional<Matter> matter = matter_of(record);
  if (!matter) return;
  Memory& memory = memories_.try_emplace(*matter, Memory{record, record.at}).first->second;
  if (gist_of(memory.record) != gist_of(record)) memory.since = record.at;
  memory.record = record;
}

void StateAtTime::follow(const Record& record) {
  if (const auto* end = record.as<record::EventEnded>()) later_ends_.emplace(end->began, record.at);
  if (const auto* pass = record.as<mcm::MachineSetActed>()) later_passes_.emplace(pass->group, record.at);
  if (const auto* node = record.as<record::NodeChanged>();
      node != nullptr && node->change == NodeChange::kReady) {
    later_arrivals_.emplace(node->group, record.at);
  }
  if (const auto* deletion = record.as<record::MachineDeleting>()) {
    later_deletions_.emplace(deletion->machine, record);
  }
  if (const auto* pod = record.as<record::PodChanged>()) {
    const PodState* then = state_.find(pod->pod);
    const bool served =
        pod->change == PodChange::kBound || (pod->change == PodChange::kTerminating && !pod->bound);
    if (served && then != nullptr && then->pending && (!focus_.pod.valid() || pod->pod == focus_.pod)) {
      later_served_.insert_or_assign(pod->workload, record);
    }
  }
  const std::optional<Matter> matter = matter_of(record);
  const auto memory = matter ? memories_.find(*matter) : memories_.end();
  if (memory == memories_.end() || memory->second.ended) return;
  if (gist_of(memory->second.record) != gist_of(record)) memory->second.ended = record.at;
}

bool StateAtTime::bears_on_focus(const Record& record) const {
  const Weight weight = weight_of(record);
  const GroupId group = group_of(record);
  if (focus_.machine.valid()) {
    if (std::ranges::count(machines_of(record), focus_.machine) == 0) return false;
    if (const auto* judged = record.as<autoscaler::NodeJudged>())
      return judged->verdict != autoscaler::NodeVerdict::kBeingDeleted;
    return record.as<record::MachineChanged>() != nullptr ? weight == Weight::kKeyStep
                                                          : weight != Weight::kNoise;
  }
  if (focus_.group.valid()) return group == focus_.group && weight == Weight::kKeyStep;
  if (!focus_.workload.valid()) return weight == Weight::kKeyStep;
  if (const auto* pod = record.as<record::PodChanged>(); pod != nullptr && focus_.pod.valid()) {
    return pod->pod == focus_.pod;
  }
  if (const WorkloadId workload = workload_of(record); workload.valid()) {
    if (workload != focus_.workload) return false;
    return weight == Weight::kKeyStep ||
           (weight == Weight::kDetail && record.as<autoscaler::PendingJudged>() != nullptr);
  }
  return weight == Weight::kKeyStep && group.valid() && simulation_->catalog().fits(focus_.workload, group);
}

}  // namespace scalerace::explain
