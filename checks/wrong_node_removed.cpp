#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>
#include <vector>

#include "checks/check.h"

namespace scalerace {
namespace {

// Deletions this close together are one pass of the provider, and one violation.
constexpr Duration kOnePass = 2s;

class WrongNodeRemoved
    : public Handling<Check, record::TargetChanged, record::MachineChanged, record::MachineDeleting> {
 public:
  explicit WrongNodeRemoved(CheckContext& in)
      : Handling(in, CheckKind::kWrongNodeRemoved), groups_(in.catalog.groups().size()) {}

  void finish(Time /*end*/, Judgement& /*judgement*/) override { review(kNever); }

 private:
  struct Surplus {
    int owed = 0;          // units by which the autoscaler lowered the target, and that no deletion has met
    int foreign = 0;       // units that others made
    RecordId first_write;  // of those owed
    RecordId last_write;
    Time first_write_at{};
  };
  struct Pass {
    Detection finding;
    std::vector<MachineId> machines;
    int pods = 0;
  };

  void on(const Record& record, const record::TargetChanged& write) override {
    if (write.to >= write.from) return;
    Surplus& surplus = groups_[write.group.index()];
    if (!by_node_scaler(write)) {
      surplus.foreign += write.from - write.to;
      return;
    }
    // What others made may have been met, or raised away, long ago.
    const GroupState& group = state.of(write.group);
    if (group.all_known()) surplus.foreign = std::clamp(group.active - write.from, 0, surplus.foreign);
    if (surplus.owed == 0 || (group.all_known() && group.active <= write.from)) {
      surplus.first_write = record.id;
      surplus.first_write_at = record.at;
    }
    surplus.owed += write.from - write.to;
    surplus.last_write = record.id;
  }

  void on(const Record& record, const record::MachineChanged& change) override {
    if (!change.group.valid()) return;
    int& foreign = groups_[change.group.index()].foreign;
    if (change.change == MachineChange::kCreated && state.of(change.group).surplus() > 0) ++foreign;
    if (change.change == MachineChange::kGone) excused_.erase(change.machine);
    // A provider that records its victims has chosen them now, however late it deletes them.
    const MachineState* machine = state.find(change.machine);
    if (change.change == MachineChange::kRecorded && record.actor->role != Role::kNodeScaler && foreign > 0 &&
        machine != nullptr && machine->registered && !machine->failed && !machine->deleting &&
        excused_.insert(change.machine).second)
      --foreign;
  }

  // Where the machines cannot be counted, as in logs, an excuse lasts only until some deletion has used it.
  void use_up_excuse(const record::MachineDeleting& deletion) {
    if (!deletion.group.valid() || state.of(deletion.group).all_known()) return;
    Surplus& surplus = groups_[deletion.group.index()];
    if (deletion.reason == DeletionReason::kRollout || (!deletion.registered && surplus.owed == 0))
      surplus.foreign = std::max(0, surplus.foreign - 1);
  }

  void on(const Record& record, const record::MachineDeleting& deletion) override {
    use_up_excuse(deletion);
    // AZRebalance takes back the surplus that it made.
    if (int& foreign = groups_[deletion.group.index()].foreign; deletion.reason == DeletionReason::kRebalance)
      foreign = std::max(0, foreign - 1);
    if (!is_any(deletion.reason, DeletionReason::kSurplus, DeletionReason::kNamed) ||
        state.find(deletion.machine) == nullptr || excused_.contains(deletion.machine))
      return;
    Surplus& surplus = groups_[deletion.group.index()];
    const bool chosen =
        state.find(deletion.machine)->chosen_by.valid() || state.removals().running_for(deletion.machine);
    const bool wrong = deletion.registered && !chosen;
    // A request to delete can be slow. If it was decided before the autoscaler's write, it is not for that.
    const bool decided_earlier = record.causes[0].valid() && record.causes[0] < surplus.first_write;
    if (wrong && (surplus.foreign > 0 || decided_earlier)) {
      surplus.foreign = std::max(0, surplus.foreign - 1);
    } else if (surplus.owed > 0) {
      --surplus.owed;
      if (wrong) add_to_pass(record, deletion, surplus);
    }
  }

  void add_to_pass(const Record& record, const record::MachineDeleting& deletion, const Surplus& surplus) {
    auto pass =
        std::ranges::find(passes_, deletion.group, [](const Pass& each) { return each.finding.group; });
    if (pass == passes_.end()) {
      pass = passes_.insert(pass, {{.at = record.at,
                                    .since = surplus.first_write_at,
                                    .subject = context.names.of(deletion.group),
                                    .group = deletion.group,
                                    .evidence = {surplus.last_write}}});
      review_by(record.at + kOnePass);
    }
    pass->finding.evidence.push_back(record.id);
    pass->machines.push_back(deletion.machine);
    pass->pods += deletion.pods;
  }

  void review(Time now) override {
    for (; !passes_.empty() && passes_.front().finding.at + kOnePass <= now; passes_.pop_front()) {
      Pass& pass = passes_.front();
      pass.finding.message = fmt::format(
          "the autoscaler lowered the target of {}, and that removed {}{}, which it had not chosen",
          pass.finding.subject, list_machines(context.names, pass.finding.group, pass.machines),
          pass.pods > 0 ? fmt::format(" (running {})", count_of(pass.pods, "pod")) : "");
      report(std::move(pass.finding));
    }
    if (!passes_.empty()) review_by(passes_.front().finding.at + kOnePass);
  }

  std::vector<Surplus> groups_;
  std::set<MachineId> excused_;  // recorded for a surplus that others made
  std::deque<Pass> passes_;
};

}  // namespace

std::unique_ptr<Check> check_wrong_node_removed(CheckContext& context) {
  return std::make_unique<WrongNodeRemoved>(context);
}

}  // namespace scalerace
