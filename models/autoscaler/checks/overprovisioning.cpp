#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <vector>

#include "models/autoscaler/checks/checks.h"

namespace scalerace::autoscaler {
namespace {

bool has_hard_rule(const Catalog& catalog, WorkloadId workload, bool by_hostname) {
  const PodRules& rules = catalog.rules().of(workload);
  const auto goes_so = [&](CounterId counter) {
    return (catalog.rules().counter(counter).topology == kByHostname) == by_hostname;
  };
  return std::ranges::any_of(rules.exclusions, goes_so,
                             [](const Exclusion& rule) { return rule.pods.counter; }) ||
         std::ranges::any_of(rules.spread, goes_so, &SpreadRule::counter);
}

// Then whether a new node would do depends on where the other pods are.
bool depends_on_other_nodes(const Catalog& catalog, WorkloadId workload) {
  return has_hard_rule(catalog, workload, false) || !catalog.rules().of(workload).affinity.empty();
}

// Whether any volume of these pods would allow new nodes of both groups, or of neither.
bool alike_for_volumes(const Catalog& catalog, WorkloadId workload, GroupId one, GroupId other) {
  const PlacementRules& rules = catalog.rules();
  return std::ranges::all_of(rules.of(workload).claims, [&](ClaimId claim) {
    const auto domain_of = [&](ShapeId shape) {
      return rules.topologies().domain(rules.claim(claim).topology, shape);
    };
    const auto is_alike = [&](ShapeId shape) {
      return domain_of(shape) == domain_of(Catalog::template_shape(one));
    };
    return std::ranges::all_of(catalog.shapes_of(one), is_alike) &&
           std::ranges::all_of(catalog.shapes_of(other), is_alike);
  });
}

// Pods, each taken to be as large as the largest, so that the order of packing cannot matter.
struct PodDemand {
  int64_t pods = 0;
  Resources largest;
  bool one_per_node = false;

  void add(const Catalog& catalog, WorkloadId workload, int count) {
    pods += count;
    for (size_t kind = 0; kind < Resources::kCount; ++kind) {
      largest.amount[kind] = std::max(largest.amount[kind], catalog.request(workload).amount[kind]);
    }
    one_per_node = one_per_node || has_hard_rule(catalog, workload, true);
  }
  // On the smallest node that the group may launch.
  int64_t per_node(const Catalog& catalog, GroupId group) const {
    int64_t least = one_per_node ? 1 : pods;
    for (const ShapeId shape : catalog.shapes_of(group))
      least = std::min(least, catalog.room(shape).times_holds(largest));
    return least;
  }
};

class Overprovisioning
    : public Handling<Check, LoopStarted, PendingSeen, record::NodeChanged, record::MachineChanged,
                      record::MachineDeleting, record::TargetChanged, record::EventBegan> {
 public:
  Overprovisioning(CheckContext& in, const Settings& settings)
      : Handling(in, CheckKind::kOverprovisioning),
        settings_(settings),
        seen_(in.catalog.workloads().size()) {}

 private:
  const Settings& settings_;

  // One requested node on its way.
  struct Unit {
    RecordId write;
    Time requested{};
  };
  using Nodes = std::map<GroupId, int>;

  void on(const Record& /*record*/, const PendingSeen& seen) override {
    seen_[seen.workload.index()] = seen.pods;
  }

  void on(const Record& /*record*/, const record::EventBegan& event) override {
    std::erase_if(units_,
                  [&](const auto& entry) { return hits_launches(event, context.catalog, entry.first); });
  }

  void on(const Record& /*record*/, const record::MachineChanged& change) override {
    using enum MachineChange;
    if (is_any(change.change, kCreateError, kTimedOut, kLost)) drop(change.group, 1);
  }

  void on(const Record& /*record*/, const record::MachineDeleting& deletion) override {
    const MachineState* machine = state.find(deletion.machine);
    if (deletion.reason == DeletionReason::kRollout && machine != nullptr && !machine->first_ready.valid())
      ++abandoned_[deletion.group];
  }

  void on(const Record& record, const record::NodeChanged& change) override {
    const MachineState* node = state.find(change.machine);
    if (node != nullptr && node->first_ready == record.id) drop(change.group, 1);
  }

  void on(const Record& record, const LoopStarted& /*loop*/) override {
    loop_ = record.id;
    added_.clear();
    waiting_.clear();
    expire(record.at);
    if (units_.empty()) return;
    std::vector<int> drained(seen_.size());
    for (const MachineId machine : state.draining()) {
      for (const WorkloadId workload : state.find(machine)->pods) ++drained[workload.index()];
    }
    for (size_t index = 0; index < seen_.size(); ++index) {
      const WorkloadId workload = WorkloadId::at(index);
      const int pods = std::max(seen_[index], state.of(workload).pending_pods) + drained[index];
      if (pods > 0 && !context.catalog.is_daemon_set(workload)) waiting_.emplace_back(workload, pods);
    }
  }

  void on(const Record& record, const record::TargetChanged& write) override {
    if (write.to < write.from && write.reason != SizeReason::kUnneeded)
      drop(write.group, write.from - write.to);
    if (write.to > write.from && write.reason == SizeReason::kScaleUp) {
      if (write.loop == loop_) judge(record, write);
      if (state.of(write.group).cloud_faults == 0) {
        std::vector<Unit>& units = units_[write.group];
        units.insert(units.end(), static_cast<size_t>(write.to - write.from),
                     {record.id, context.scaler->start_of(write.loop).value_or(record.at)});
      }
    }
    // Machines that have arrived take their share of the target first, and so absorb what is beyond it.
    if (const auto units = units_.find(write.group); units != units_.end()) {
      drop(write.group, static_cast<int>(units->second.size()) - (write.to - state.of(write.group).arrived));
    }
  }

  void drop(GroupId group, int count) {
    const auto found = units_.find(group);
    if (found == units_.end() || count <= 0) return;
    std::vector<Unit>& units = found->second;
    if (count >= std::ssize(units)) {
      units_.erase(found);
    } else {
      units.erase(units.begin(), units.begin() + count);
    }
  }

  void expire(Time now) {
    for (auto& [group, units] : units_) {
      const Time oldest = now - flags_of(context.catalog.spec(group), settings_).max_node_provision_time;
      units.erase(units.begin(), std::ranges::upper_bound(units, oldest, {}, &Unit::requested));
    }
    std::erase_if(units_, [](const auto& entry) { return entry.second.empty(); });
    std::erase_if(abandoned_, [this](const auto& entry) { return !units_.contains(entry.first); });
  }

  // A machine that a rolling update deleted before it arrived is not on its way until it has a replacement.
  int still_coming(GroupId group, int units) const {
    const auto abandoned = abandoned_.find(group);
    if (abandoned == abandoned_.end()) return units;
    return units - std::clamp(units - state.of(group).booting, 0, abandoned->second);
  }

  bool fits_any(WorkloadId workload, const Nodes& nodes) const {
    return std::ranges::any_of(
        nodes, [&](const auto& entry) { return context.catalog.fits(workload, entry.first); });
  }

  // Units of earlier loops, in groups that every pod of this scale-up fits.
  Nodes earlier_units() const {
    Nodes earlier;
    for (const auto& entry : units_) {
      const auto could_wait = [&](const auto& pods) {
        if (!fits_any(pods.first, added_)) return true;
        const auto is_alike = [&](const auto& added) {
          return alike_for_volumes(context.catalog, pods.first, entry.first, added.first);
        };
        return !depends_on_other_nodes(context.catalog, pods.first) &&
               std::ranges::all_of(added_, is_alike) && context.catalog.always_fits(pods.first, entry.first);
      };
      const auto asked =
          std::ranges::count_if(entry.second, [this](const Unit& unit) { return unit.write < loop_; });
      const int count = still_coming(entry.first, static_cast<int>(asked));
      if (count > 0 && std::ranges::all_of(waiting_, could_wait)) earlier[entry.first] = count;
    }
    return earlier;
  }

  void judge(const Record& record, const record::TargetChanged& write) {
    added_[write.group] += write.to - write.from;
    expire(record.at);
    if (std::ranges::none_of(waiting_, [this](const auto& pods) { return fits_any(pods.first, added_); }))
      return;
    const Nodes earlier = earlier_units();
    if (earlier.empty()) return;

    PodDemand demand;
    for (const auto& [workload, pods] : waiting_) {
      if (fits_any(workload, added_) || fits_any(workload, earlier))
        demand.add(context.catalog, workload, pods);
    }
    int64_t room = 0;
    int64_t largest = 0;
    for (const auto& [group, nodes] : earlier) room += nodes * demand.per_node(context.catalog, group);
    for (const auto& [group, nodes] : added_) {
      room += nodes * demand.per_node(context.catalog, group);
      largest = std::max(largest, demand.per_node(context.catalog, group));
    }
    if (room - largest >= demand.pods) report_violation(record, write, earlier, demand.pods);
  }

  // Without the autoscaler's own taint, such a node looks to it like any other.
  int terminating_but_ready(GroupId group) const {
    int nodes = 0;
    state.for_each_machine([&](const MachineState& node) {
      if (node.group == group && node.ready && node.deleting && !node.tainted) ++nodes;
    });
    return nodes;
  }

  void report_violation(const Record& record, const record::TargetChanged& write, const Nodes& earlier,
                        int64_t pods) {
    Detection finding{.at = record.at, .since = record.at, .group = write.group, .evidence = {record.id}};
    int on_the_way = 0;
    for (const auto& [group, nodes] : earlier) {
      on_the_way += nodes;
      const std::vector<Unit>& units = units_.at(group);
      finding.since = std::min(finding.since, units.front().requested);
      finding.evidence.push_back(units[static_cast<size_t>(nodes - 1)].write);
    }
    finding.subject = context.names.of(write.group);
    finding.message = fmt::format(
        "the autoscaler raised the target of {} from {} to {} for {}, with {} of an earlier scale-up "
        "still on the way",
        finding.subject, write.from, write.to, count_of(pods, "waiting pod"), count_of(on_the_way, "node"));
    if (const int terminating = terminating_but_ready(write.group);
        terminating > 0 && earlier.contains(write.group))
      finding.message += fmt::format(". It mistook {}, still Ready, for the new ones, and so asked again",
                                     count_of(terminating, "terminating node"));
    report(std::move(finding));
    waiting_.clear();  // one violation for each scale-up
  }

  std::map<GroupId, std::vector<Unit>> units_;  // oldest first; none is empty
  Nodes abandoned_;
  std::vector<int> seen_;  // pending pods in the autoscaler's cache, by workload
  // Of the latest loop.
  RecordId loop_;
  std::vector<std::pair<WorkloadId, int>> waiting_;
  Nodes added_;
};

}  // namespace

std::unique_ptr<Check> check_overprovisioning(CheckContext& context, const Settings& settings) {
  return std::make_unique<Overprovisioning>(context, settings);
}

}  // namespace scalerace::autoscaler
