#include "import/logs/history/actions.h"

#include <algorithm>
#include <map>
#include <set>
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
constexpr Duration kLongestScanInterval = 2min;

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
                kRemovingErrored, kRepairing, kReverting, kCapped, kLoopFailed, kLoopError, kLoopWentOn,
                kGroupRuledOut);
}

autoscaler::LoopExit exit_with_error(std::string_view error) {
  if (contains(error, "in the managed nodeGroups")) return autoscaler::LoopExit::kUnlistedNode;
  if (error.starts_with("Cluster has no")) return autoscaler::LoopExit::kNoReadyNodes;
  return error.starts_with("Failed to refresh") ? autoscaler::LoopExit::kRefreshFailed
                                                : autoscaler::LoopExit::kFailed;
}

std::optional<autoscaler::LoopExit> exit_shown_by(const Fact& fact) {
  switch (fact.kind) {
    case kLoopFailed: return exit_with_error(*fact.text);
    case kClusterUnhealthy: return autoscaler::LoopExit::kClusterUnhealthy;
    case kRemovedUnregistered: return autoscaler::LoopExit::kRemovedUnregistered;
    case kRemovedErrored: return autoscaler::LoopExit::kRemovedErrored;
    case kRepaired: return autoscaler::LoopExit::kSizeRepaired;
    case kRepairFailed: return autoscaler::LoopExit::kSizeRepairFailed;
    case kScaleUpFailed: return autoscaler::LoopExit::kScaleUpFailed;
    case kPlan:
    case kIncreasingSize: return autoscaler::LoopExit::kScaledUp;
    // Later releases go on after a removal.
    case kLoopWentOn:
    case kNodeUnneeded:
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

// What a loop has logged about pending pods.
struct LoopDemand {
  std::set<std::string_view> pending;
  std::set<std::string_view> covered;  // by upcoming nodes
  std::set<GroupId> ruled_out;         // by a pod's own rules
  int unnamed = 0;
  int upcoming = kNotGiven;
  int estimated = 0;

  int pods() const { return static_cast<int>(pending.size()) + unnamed; }
  Demand kept() const { return {{pending.begin(), pending.end()}, unnamed, upcoming, estimated}; }
};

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
      if (fact.actor != autoscaler::kActor || is_common(fact.kind) || is_any(fact.kind, kProvider, kOptions))
        continue;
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
  struct Increase {
    ScaleUp* scale_up = nullptr;
    Write* write = nullptr;  // its latest attempt
  };

  // A standby replica starts too, but runs no loop.
  void start_process(const Fact& fact) {
    if (actions_.loops.empty() || last_loop_line_[fact.process] <= fact.at) return;
    removals_.finish();
    actions_.restarts.push_back(&fact);
    process_is_new_ = true;
  }

  void follow_loop(const Fact& fact) {
    const bool by_loop = is_written_by_loop(fact.kind);
    if (actions_.loops.empty() || (by_loop && begins_loop(fact))) begin_loop(fact);
    Loop& loop = actions_.loops.back();
    // These lines keep a loop waiting, so the pause after them does not start a new loop.
    if (by_loop || is_any(fact.kind, kUpdateFailed, kSettingAsg)) last_line_at_ = fact.at;
    if (by_loop) loop.end = &fact;
    // Each idle loop writes one such line, and the last of those that were folded stands for all.
    if (fact.kind == (inventory_.has(kLoop) ? kLoop : kNoPendingPods) && !fact.event) {
      if (loop.number > 1)
        loop.number = static_cast<int>(
            std::clamp<int64_t>(int64_t{counted_} + fact.repeats, loop.number, INT32_MAX / 2));
      counted_ = loop.number;
    }
    read_exit(fact, loop);
  }

  void begin_loop(const Fact& fact) {
    removals_.loop_began(fact);
    int number = 1;
    if (!std::exchange(process_is_new_, false)) {
      Loop& last = actions_.loops.back();
      last.followed_at_once = fact.kind == kLoop || fact.at - last.end->at <= kLongestScanInterval;
      number = last.number + 1;
    }
    if (number == 1) counted_ = 0;
    actions_.loops.push_back({.start = &fact, .end = &fact, .number = number});
    demand_ = {};
    increases_.clear();
    increase_ = nullptr;
    got_to_scale_up_ = false;
  }

  void read_exit(const Fact& fact, Loop& loop) {
    // An error that is not known aborts the loop only if no other line of it shows more.
    if (fact.kind == kLoopError && !got_to_scale_up_) loop.exit = autoscaler::LoopExit::kFailed;
    const auto exit = exit_shown_by(fact);
    if (!exit) return;
    loop.exit = *exit == autoscaler::LoopExit::kScaleUpFailed && increases_.empty()
                    ? autoscaler::LoopExit::kFailed
                    : *exit;
    got_to_scale_up_ = reached_scale_up(loop.exit);
  }

  // The call for one group of a plan may be slow, and those for the others then come late.
  bool goes_on_with_plan(const Fact& fact) const {
    if (fact.kind != kIncreasingSize || fact.at - last_line_at_ > kLongestCall) return false;
    const auto current = std::ranges::find(increases_, increase_);
    return current != increases_.end() &&
           std::any_of(current + 1, increases_.end(), [&](const Increase* planned) {
             return planned->write->group == inventory_.group_of(fact) && planned->write->to == fact.size;
           });
  }

  bool begins_loop(const Fact& fact) const {
    if (fact.kind == kLoop || process_is_new_) return true;
    if (is_reply(fact.kind) || goes_on_with_plan(fact)) return false;
    // Idle loops are folded, so a line may come long after the first line that was kept.
    const bool has_first_line = actions_.loops.back().start->kind == kLoop;
    return fact.at - last_line_at_ > (has_first_line ? kLongestScanInterval : kPauseBetweenLoops);
  }

  void read_scale_up(const Fact& fact) {
    switch (fact.kind) {
      case kPodPending: demand_.pending.insert(without_namespace(*fact.name)); break;
      case kPodCovered: demand_.covered.insert(without_namespace(*fact.name)); break;
      case kMorePodsPending: demand_.unnamed = fact.count; break;
      case kGroupRuledOut: demand_.ruled_out.insert(inventory_.group_of(fact)); break;
      case kUpcoming: demand_.upcoming = fact.count; break;
      case kEstimated: demand_.estimated = fact.count; break;
      case kPlan:
      case kIncreasingSize: add_scale_up(fact); break;
      case kUpdateFailed: update_failed(fact); break;
      case kIncreased: confirm_scale_up(fact); break;
      case kScaleUpFailed: fail_scale_up(); break;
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
      case kReverting:
      case kRepairing: healthy_ = nullptr; break;
      default: break;
    }
  }

  // The plan, the call and each pod's Event all describe the same scale-up.
  bool tells_of(const Fact& fact, const Write& increase) const {
    const ScaleUp& known = *increase.scale_up;
    const bool in_its_loop = fact.kind == kIncreasingSize && known.loop == &actions_.loops.back();
    return known.plan->size == fact.size && (in_its_loop || fact.at - known.plan->at < kPauseBetweenLoops);
  }

  void add_scale_up(const Fact& fact) {
    const GroupId group = inventory_.group_of(fact);
    if (!group.valid()) return;
    Increase& latest = latest_increase_[group];
    if (latest.write != nullptr && tells_of(fact, *latest.write)) return add_to_scale_up(fact, latest);
    Loop& loop = actions_.loops.back();
    ScaleUp& scale_up = actions_.scale_ups.emplace_back(
        ScaleUp{.plan = &fact, .group = group, .loop = &loop, .demand = demand_.kept()});
    if (healthy_ != nullptr && healthy_->loop != &loop) find_repeat(scale_up, *healthy_);
    if (scale_up.repeats != nullptr && loop.repeated == nullptr) loop.repeated = &scale_up;
    requested_ =
        (increases_.empty() ? 0 : requested_) + (fact.before == kNotGiven ? 1 : fact.size - fact.before);
    healthy_ = &scale_up;
    healthy_demand_ = demand_;
    arrivals_[group] = 0;
    latest = {&scale_up, &actions_.writes.emplace_back(Write{.at = fact.at,
                                                             .line = &fact,
                                                             .group = group,
                                                             .to = fact.size,
                                                             .certainty = Certainty::kLikely,
                                                             .scale_up = &scale_up})};
    increases_.push_back(&latest);
    if (increase_ == nullptr || fact.kind == kIncreasingSize) increase_ = &latest;
  }

  void add_to_scale_up(const Fact& fact, Increase& increase) {
    // Events within one second are not sorted, and only the plan has the old size.
    if (increase.scale_up->plan->before == kNotGiven && fact.before != kNotGiven)
      increase.write->line = increase.scale_up->plan = &fact;
    if (fact.kind != kIncreasingSize || fact.event) return;
    // The groups of one plan are raised in turn, so a slow call delays the next.
    increase.write->at = std::max(increase.write->at, fact.at);
    increase_ = &increase;
  }

  void confirm_scale_up(const Fact& fact) {
    const auto latest = latest_increase_.find(inventory_.group_of(fact));
    if (latest != latest_increase_.end() && latest->second.write->to == fact.size)
      latest->second.write->certainty = Certainty::kSure;
  }

  // The groups before the one that failed were raised, and those after it were not tried.
  void fail_scale_up() {
    for (auto each = std::ranges::find(increases_, increase_); each != increases_.end(); ++each)
      (*each)->write->certainty = Certainty::kPossible;
    healthy_ = nullptr;
  }

  // Whether the loop counted the nodes of the earlier scale-up, and they did not suffice.
  bool needs_more_than(const ScaleUp& scale_up, const ScaleUp& earlier) const {
    if (demand_.ruled_out.contains(earlier.group)) return true;
    if (demand_.upcoming != kNotGiven) return demand_.upcoming >= requested_;
    return scale_up.group != earlier.group && demand_.pods() < healthy_demand_.pods();
  }

  // Pods of several owners may be packed worse the second time, and a new pod may take an old one's place.
  void find_repeat(ScaleUp& scale_up, const ScaleUp& earlier) {
    const LoopDemand& then = healthy_demand_;
    const LoopDemand& now = demand_;
    if (then.pending.empty() || now.pending.empty() || arrivals_[earlier.group] > 0 ||
        needs_more_than(scale_up, earlier))
      return;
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

  void update_failed(const Fact& fact) {
    FailedWrite failure{&fact, inventory_.group_of(fact), status_of(*fact.text),
                        leaves_commit_in_doubt(*fact.text)};
    const auto increase =
        std::ranges::find(increases_, failure.group, [](const Increase* each) { return each->write->group; });
    if (!removals_.attribute(failure) && increase != increases_.end()) {
      // An increase is retried with the same number, so it matters only when it was committed.
      Write* failed = (*increase)->write;
      Write* retry = (*increase)->write = &actions_.writes.emplace_back(*failed);
      last_line_at_ = retry->at = fact.at + kRetryAfter;
      failed->certainty = Certainty::kPossible;
      if (failure.in_doubt) failure.write = failed;
    }
    actions_.failed_writes.push_back(failure);
  }

  const Logs& logs_;
  const Inventory& inventory_;
  Actions actions_;
  RemovalTracker removals_{logs_, inventory_, actions_};
  std::map<uint32_t, Time> last_loop_line_;  // by process
  Time last_line_at_{};
  bool process_is_new_ = true;
  int counted_ = 0;  // the number of the last loop that had the line by which loops are counted
  bool got_to_scale_up_ = false;
  LoopDemand demand_;
  std::map<GroupId, Increase> latest_increase_;
  std::vector<Increase*> increases_;  // of this loop
  Increase* increase_ = nullptr;      // the one that is being made
  std::map<GroupId, int> arrivals_;   // since the group's latest scale-up
  const ScaleUp* healthy_ = nullptr;  // the latest scale-up, unless anything has failed since
  LoopDemand healthy_demand_;
  int requested_ = 0;  // nodes, by its loop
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
