#include <fmt/format.h>

#include <map>
#include <tuple>
#include <vector>

#include "checks/check.h"

namespace scalerace {
namespace {

// An operator's cordon is meant to last, and a node that has had its notice is about to go.
bool is_fenced(const MachineState& node) {
  return !node.noticed && (node.tainted || (node.cordoned && !node.cordoned_by_hand));
}

class StrandedNode : public Check {
 public:
  explicit StrandedNode(CheckContext& in)
      : Check(in, CheckKind::kStrandedNode),
        after_(in.settings.stranded_after),
        groups_(in.catalog.groups().size()) {}

  Kinds kinds() const override {
    return kinds_of<record::EventEnded, record::TargetChanged, record::MachineChanged,
                    record::MachineDeleting, record::NodeChanged, record::ScaleDownStarted,
                    record::ScaleDownEnded, record::RemovalRequested, record::RolloutEnded>();
  }

  void on_record(const Record& record) override {
    if (const GroupId id = group_of(record); id.valid()) {
      Group& group = groups_[id.index()];
      const bool shrinking = !state.of(id).all_known() || state.of(id).surplus() > 0;
      if (shrinking) group.steady_since = kNever;
      if (!shrinking && group.steady_since == kNever) group.steady_since = record.at;
      if (record.as<record::TargetChanged>() != nullptr) group.last_write = record.id;
      if (record.is<record::RolloutEnded>())
        std::tie(group.rollout_end, group.rolled_at) = std::tie(record.id, record.at);
      for (const MachineId machine : machines_of(record)) follow(record, machine);
    }
    if (!fenced_.empty()) review_by(record.at + after_);
  }

 private:
  struct Group {
    Time steady_since = kNever;  // it has not been above its target
    RecordId last_write;
    RecordId rollout_end;
    Time rolled_at{};
  };
  // A node that is cordoned or tainted, and whose machine is not being deleted.
  struct Fenced {
    Time since{};  // or since the autoscaler stopped evicting from it
    RecordId fence;
    bool evicting = false;
    bool reported = false;
  };

  void follow(const Record& record, MachineId id) {
    const MachineState* node = state.find(id);
    if (node == nullptr || node->deleting || !is_fenced(*node)) {
      fenced_.erase(id);
      return;
    }
    Fenced& fenced = fenced_.try_emplace(id, Fenced{record.at, record.id, node->draining}).first->second;
    if (record.as<record::ScaleDownStarted>() != nullptr && node->draining) fenced.evicting = true;
    // It asks for the removal when the evictions are over.
    if (fenced.evicting && (!node->draining || record.as<record::RemovalRequested>() != nullptr)) {
      fenced.evicting = false;
      fenced.since = record.at;
    }
  }

  void review(Time now) override {
    for (auto& [id, fenced] : fenced_) {
      const MachineState* node = state.find(id);
      if (node == nullptr || fenced.reported || (fenced.evicting && node->draining)) continue;
      const Group& group = groups_[node->group.index()];
      // An upgrade cordons all old nodes at once. They are stranded only if it ends without them.
      const bool for_upgrade = node->cordoned_by_provider && !node->tainted;
      if (for_upgrade && state.of(node->group).rolling) continue;
      const Time since = std::max({fenced.since, group.steady_since, for_upgrade ? group.rolled_at : Time{}});
      if (!has_lasted(since, after_, now)) continue;
      fenced.reported = true;
      report(
          {.at = now,
           .since = fenced.since,
           .subject = context.names.of(node->group),
           .message = fmt::format(
               "node {} stayed {} for {} with nothing removing it", context.names.of(node->group, id),
               node->cordoned ? "cordoned" : "tainted for deletion", format_duration(after_)),
           .group = node->group,
           .evidence = {fenced.fence, node->chosen_by, for_upgrade ? group.rollout_end : group.last_write}});
    }
  }

  Duration after_;
  std::vector<Group> groups_;
  std::map<MachineId, Fenced> fenced_;
};

}  // namespace

std::unique_ptr<Check> check_stranded_node(CheckContext& context) {
  return std::make_unique<StrandedNode>(context);
}

}  // namespace scalerace
