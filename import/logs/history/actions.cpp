#include "import/logs/history/actions.h"

#include <algorithm>
#include <map>
#include <utility>

#include "import/logs/history/removals.h"
#include "input/text.h"
#include "models/asg/settings.h"
#include "models/autoscaler/settings.h"

namespace scalerace::logs {
namespace {

constexpr Duration kRetryAfter = 5s;
// Where loops have no first line, a pause this long between two lines separates two loops.
constexpr Duration kPauseBetweenLoops = 3s;

// Whether the line ends a call that the autoscaler's loop was waiting for.
constexpr bool is_reply(MessageKind kind) {
  return is_any(kind, kScaleUpFailed, kUnregisteredSkipped, kBatchFailed, kRemovedUnregistered,
                kRemovedErrored, kRepaired, kRepairFailed);
}

// Whether the autoscaler's loop writes the line, and not its provider or a deletion that runs beside it.
constexpr bool is_written_by_loop(MessageKind kind) {
  return is_reply(kind) ||
         is_any(kind, kNodeCapacity, kLoop, kClusterUnhealthy, kNoPendingPods, kPodPending, kMorePodsPending,
                kPodCovered, kUpcoming, kEstimated, kPlan, kIncreasingSize, kScaleUpFinished,
                kScaleUpTimedOut, kLaunchesFailed, kBackoff, kNodeSeen, kNodeUnneeded, kAtMinimum,
                kRemovingEmpty, kDraining, kRemovingUnregistered, kMarkingUnregistered, kRemovingMarked,
                kRemovingErrored, kRepairing);
}

std::optional<autoscaler::LoopExit> exit_shown_by(MessageKind kind) {
  switch (kind) {
    case kClusterUnhealthy: return autoscaler::LoopExit::kClusterUnhealthy;
    case kRemovedUnregistered: return autoscaler::LoopExit::kRemovedUnregistered;
    case kRemovedErrored: return autoscaler::LoopExit::kRemovedErrored;
    case kRepaired: return autoscaler::LoopExit::kSizeRepaired;
    case kRepairFailed: return autoscaler::LoopExit::kSizeRepairFailed;
    case kScaleUpFailed: return autoscaler::LoopExit::kScaleUpFailed;
    case kPlan:
    case kIncreasingSize: return autoscaler::LoopExit::kScaledUp;
    // Later releases go on after a removal.
    case kNoPendingPods:
    case kPodPending:
    case kRemovingEmpty:
    case kDraining: return autoscaler::LoopExit::kCompleted;
    default: return std::nullopt;
  }
}

Status status_of(std::string_view error) {
  if (contains(error, "has been modified")) return Status::kConflict;
  return contains_any(error, {"imeout", "deadline"}) ? Status::kTimeout : Status::kServerError;
}

bool leaves_commit_in_doubt(std::string_view error) {
  return !contains_any(
      error, {"has been modified", "forbidden", "connection refused", "rate limiter", "is invalid"});
}

// Releases differ in what they put between the namespace and the name.
std::string_view without_namespace(std::string_view pod) { return pod.substr(pod.find_first_of("/.") + 1); }

class ActionReader {
 public:
  ActionReader(const Logs& logs, const Inventory& inventory) : logs_(logs), inventory_(inventory) {
    for (const Fact& fact : logs.facts) {
      if (is_written_by_loop(fact.kind)) last_loop_line_[fact.process] = fact.at;
    }
  }

  Actions read() && {
    for (const Fact& fact : logs_.facts) {
      if (fact.kind == kJoined) ++arrivals_[inventory_.group_of(fact)];
      if (fact.actor != autoscaler::kActor || is_common(fact.kind) || fact.kind == kProvider) continue;
      if (fact.kind == kAutoscalerStarted) {
        start_process(fact);
        continue;
      }
      follow_loop(fact);
      read_scale_up(fact);
      removals_.read(fact);
    }
    removals_.finish();
    return std::move(actions_);
  }

 private:
  // A standby replica starts too, but runs no loop.
  void start_process(const Fact& fact) {
    if (actions_.loops.empty() || last_loop_line_[fact.process] <= fact.at) return;
    removals_.finish();
    actions_.restarts.push_back(&fact);
    process_is_new_ = true;
  }

  void follow_loop(const Fact& fact) {
    const bool by_loop = is_written_by_loop(fact.kind);
    if (actions_.loops.empty() || (by_loop && begins_loop(fact))) {
      removals_.loop_began(fact);
      actions_.loops.push_back({&fact, &fact, std::exchange(process_is_new_, false)});
      demand_ = {};
    }
    Loop& loop = actions_.loops.back();
    // These lines keep a loop waiting, so the pause after them does not start a new loop.
    if (by_loop || is_any(fact.kind, kUpdateFailed, kSettingAsg)) last_line_at_ = fact.at;
    if (by_loop) loop.end = &fact;
    if (const auto exit = exit_shown_by(fact.kind)) loop.exit = *exit;
  }

  bool begins_loop(const Fact& fact) const {
    if (fact.kind == kLoop || process_is_new_) return true;
    if (is_reply(fact.kind)) return false;
    // Idle loops are folded, so a line may come long after the first line that was kept.
    const bool has_first_line = actions_.loops.back().start->kind == kLoop;
    return fact.at - last_line_at_ > (has_first_line ? 2min : kPauseBetweenLoops);
  }

  void read_scale_up(const Fact& fact) {
    switch (fact.kind) {
      case kPodPending: demand_.pending.insert(without_namespace(*fact.name)); break;
      case kPodCovered: demand_.covered.insert(without_namespace(*fact.name)); break;
      case kMorePodsPending: demand_.unnamed = fact.count; break;
      case kUpcoming: demand_.upcoming = fact.count; break;
      case kEstimated: demand_.estimated = fact.count; break;
      case kPlan:
      case kIncreasingSize: add_scale_up(fact); break;
      case kUpdateFailed: update_failed(fact); break;
      case kScaleUpFailed:
        if (Write* write = increase_of_this_loop()) write->certainty = Certainty::kPossible;
        healthy_ = nullptr;
        break;
      case kScaleUpFinished:
        // With MCM it is also logged while terminating nodes are counted as the new ones.
        if (inventory_.groups_use(asg::kProvider)) healthy_ = nullptr;
        break;
      case kScaleUpTimedOut:
      case kLaunchesFailed:
      case kBackoff:
      case kRemovingErrored:
      case kRemovingUnregistered:
      case kRemovingMarked:
      case kRepairing: healthy_ = nullptr; break;
      default: break;
    }
  }

  void add_scale_up(const Fact& fact) {
    const GroupId group = inventory_.group_of(fact);
    if (!group.valid()) return;
    // The plan, the call and each pod's Event all describe the same scale-up.
    ScaleUp*& latest = latest_scale_up_[group];
    if (latest != nullptr && latest->plan->size == fact.size &&
        fact.at - latest->plan->at < kPauseBetweenLoops) {
      // Events within one second are not sorted, and only the plan has the old size.
      if (latest->plan->before == kNotGiven && increase_->line == latest->plan)
        increase_->line = latest->plan = &fact;
      return;
    }
    Loop& loop = actions_.loops.back();
    latest = &actions_.scale_ups.emplace_back(ScaleUp{&fact, group, &loop, demand_});
    if (healthy_ != nullptr && healthy_->loop != &loop) find_repeat(*latest, *healthy_);
    if (latest->repeats != nullptr && loop.repeated == nullptr) loop.repeated = latest;
    healthy_ = latest;
    arrivals_[group] = 0;
    increase_ =
        &actions_.writes.emplace_back(Write{fact.at, &fact, group, Certainty::kLikely, fact.size, 0, latest});
  }

  // Pods of several owners may be packed worse the second time, and a new pod may take an old one's place.
  void find_repeat(ScaleUp& scale_up, const ScaleUp& earlier) {
    const Demand& then = earlier.demand;
    const Demand& now = scale_up.demand;
    if (then.pending.empty() || now.pending.empty() || arrivals_[earlier.group] > 0) return;
    const std::string_view owner = owner_of(*then.pending.begin());
    const auto is_foreign = [&](std::string_view pod) { return owner_of(pod) != owner; };
    const auto was_pending = [&](std::string_view pod) { return then.pending.contains(pod); };
    const auto is_new = [&](std::string_view pod) {
      return !was_pending(pod) && !then.covered.contains(pod);
    };
    if (std::ranges::any_of(then.pending, is_foreign) || std::ranges::any_of(now.pending, is_foreign)) return;
    if (std::ranges::none_of(now.pending, was_pending) || now.pods() > then.pods()) return;
    if (then.unnamed == 0 &&
        (std::ranges::any_of(now.pending, is_new) || std::ranges::any_of(now.covered, is_new)))
      return;
    scale_up.repeats = &earlier;
    const bool all_accounted_for =
        then.unnamed == 0 && now.pending.size() + now.covered.size() >= then.pending.size();
    const bool none_can_have_arrived =
        inventory_.has(mcm::kMachineController) || scale_up.plan->at - earlier.plan->at < 30s;
    if (all_accounted_for && none_can_have_arrived) scale_up.repeat_evidence = Evidence::kSeen;
  }

  Write* increase_of_this_loop() {
    return increase_ != nullptr && increase_->scale_up->loop == &actions_.loops.back() ? increase_ : nullptr;
  }

  void update_failed(const Fact& fact) {
    FailedWrite failure{&fact, inventory_.group_of(fact), status_of(*fact.text),
                        leaves_commit_in_doubt(*fact.text)};
    Write* increase = removals_.attribute(failure) ? nullptr : increase_of_this_loop();
    if (increase != nullptr && increase->group == failure.group) {
      // An increase is retried with the same number, so it matters only when it was committed.
      increase_ = &actions_.writes.emplace_back(*increase);
      last_line_at_ = increase_->at = fact.at + kRetryAfter;
      increase->certainty = Certainty::kPossible;
      if (failure.in_doubt) failure.write = increase;
    }
    actions_.failed_writes.push_back(failure);
  }

  const Logs& logs_;
  const Inventory& inventory_;
  Actions actions_;
  RemovalTracker removals_{inventory_, actions_};
  std::map<uint32_t, Time> last_loop_line_;  // by process
  Time last_line_at_{};
  bool process_is_new_ = true;
  Demand demand_;
  std::map<GroupId, ScaleUp*> latest_scale_up_;
  std::map<GroupId, int> arrivals_;   // since the group's latest scale-up
  const ScaleUp* healthy_ = nullptr;  // the latest scale-up, unless anything has failed since
  Write* increase_ = nullptr;         // its write
};

}  // namespace

Actions read_actions(const Logs& logs, const Inventory& inventory) {
  return ActionReader(logs, inventory).read();
}

std::string_view owner_of(std::string_view pod) {
  pod = after_last(pod, '/');
  const std::string_view set = before_last(pod, '-');
  if (set.empty()) return pod;
  // A ReplicaSet's hash has no vowels.
  const std::string_view hash = after_last(set, '-');
  const bool is_hash =
      hash.size() >= 6 && hash.size() < set.size() && hash.find_first_of("aeiou") == std::string_view::npos;
  return is_hash ? before_last(set, '-') : set;
}

}  // namespace scalerace::logs
