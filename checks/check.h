#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "checks/cluster_state.h"
#include "checks/narrator.h"
#include "input/words.h"
#include "models/objects/catalog.h"
#include "models/objects/names.h"
#include "scenarios/format/scenario.h"

namespace scalerace {

// A violation, before its chain of causes is known.
struct Finding {
  Time at{};
  Time since{};  // when the trouble began: faults from then on may have had a part in it
  std::string subject;
  std::string message;
  GroupId group;  // what it is about, where it has one
  WorkloadId workload;
  std::vector<RecordId> evidence;  // the records that prove it; the chain leads back from these
};

// What a check may read, and where it reports. The state already includes the record in hand.
class CheckContext {
 public:
  CheckContext(const Scenario& of, const Catalog& its_catalog, const Names& its_names)
      : scenario(of), catalog(its_catalog), names(its_names), state(its_catalog) {}
  virtual ~CheckContext() = default;

  virtual void report(CheckKind check, Finding finding) = 0;

  const autoscaler::GroupFlags& flags(GroupId group) const {
    const auto& groups = scenario.autoscaler.groups;
    return group.index() < groups.size() ? groups[group.index()] : scenario.autoscaler.flags.group;
  }

  const Scenario& scenario;
  const Catalog& catalog;
  const Names& names;
  ClusterState state;
  Time next_review = kNever;  // the earliest of any check
};

// A check that times something asks for a review no later than its time could be up, and then works out
// from the state what really is due. So nothing is cancelled, and a record costs no search.
class Check : public Observer {
 public:
  Check(CheckContext& in, CheckKind kind) : context(in), state(in.state), kind_(kind) {}

  Time review_at() const { return review_at_; }
  void run_review() { review(std::exchange(review_at_, kNever)); }
  // The trace has ended.
  virtual void finish() {}

 protected:
  // Comes before any record of the same time.
  virtual void review(Time /*now*/) {}
  void review_by(Time time) {
    review_at_ = std::min(review_at_, time);
    context.next_review = std::min(context.next_review, time);
  }

  // Whether what has held `since` has lasted `limit` in one stretch free of faults. If not, comes back then.
  bool has_lasted(Time since, Duration limit, Time now) {
    const Time due = std::max(since, state.faults().calm_since()) + limit;
    if (due > now) review_by(due);
    return due <= now;
  }

  void report(Finding finding) { context.report(kind_, std::move(finding)); }

  CheckContext& context;
  const ClusterState& state;

 private:
  CheckKind kind_;
  Time review_at_ = kNever;
};

// Each is in the file of its name.
std::unique_ptr<Check> check_double_scale_down(CheckContext& context);
std::unique_ptr<Check> check_wrong_node_removed(CheckContext& context);
std::unique_ptr<Check> check_overprovisioning(CheckContext& context);
std::unique_ptr<Check> check_cooldown_ignored(CheckContext& context);
std::unique_ptr<Check> check_autoscaler_stuck(CheckContext& context);
std::unique_ptr<Check> check_below_min_size(CheckContext& context);
std::unique_ptr<Check> check_below_min_replicas(CheckContext& context);
std::unique_ptr<Check> check_flapping(CheckContext& context);
std::unique_ptr<Check> check_stranded_node(CheckContext& context);
std::unique_ptr<Check> check_pending_too_long(CheckContext& context);
std::unique_ptr<Check> check_idle_node(CheckContext& context);

constexpr bool by_autoscaler(const record::TargetChanged& write) {
  return write.reason > SizeReason::kResize;
}

}  // namespace scalerace
