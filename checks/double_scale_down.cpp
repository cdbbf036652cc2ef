#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "checks/check.h"

namespace scalerace {
namespace {

// Each unit by which a request lowers a target must be matched to a machine of its own among those that the
// request names. Requests overlap, so an earlier unit may have to move over: this is bipartite matching.
class DoubleScaleDown : public Handling<Check, record::TargetChanged, record::KeyQueued> {
 public:
  explicit DoubleScaleDown(CheckContext& in) : Handling(in, CheckKind::kDoubleScaleDown) {}

  void on(const Record& record, const record::TargetChanged& write) override {
    const record::RemovalRequested* removal = state.removals().find(write.removal);
    // Placeholders have no lasting names, and their units cannot be told from the machines'.
    if (removal == nullptr || removal->machines.empty() || removal->nameless > 0) return;
    const Unit unit{write.removal, record.id, record.at};
    for (int size = write.from; size > write.to; --size) {
      std::set<MachineId> tried;
      if (!match(unit, tried)) return report_violation(record, write, removal->machines);
    }
    forget_gone_machines();
  }

  void on(const Record& record, const record::KeyQueued& key) override {
    if (key.ahead >= 10) backlogs_.insert_or_assign(key.group, record);
  }

 private:
  struct Unit {
    RecordId removal;
    RecordId write;
    Time at{};
  };

  bool match(Unit unit, std::set<MachineId>& tried) {
    const record::RemovalRequested* removal = state.removals().find(unit.removal);
    if (removal == nullptr) return false;
    for (const MachineId machine : removal->machines) {
      if (units_.try_emplace(machine, unit).second) return true;
    }
    std::vector<MachineId> untried;
    for (const MachineId machine : removal->machines) {
      if (tried.insert(machine).second) untried.push_back(machine);
    }
    const auto freed =
        std::ranges::find_if(untried, [&](MachineId machine) { return match(units_.at(machine), tried); });
    if (freed == untried.end()) return false;
    units_.at(*freed) = unit;
    return true;
  }

  void report_violation(const Record& record, const record::TargetChanged& write,
                        const std::vector<MachineId>& named) {
    Detection finding{.at = record.at, .since = record.at, .group = write.group, .evidence = {record.id}};
    std::vector<MachineId> counted;
    for (const MachineId machine : named) {
      const Unit& earlier = units_.at(machine);
      if (earlier.write == record.id) continue;
      counted.push_back(machine);
      finding.since = std::min(finding.since, earlier.at);
      finding.evidence.push_back(earlier.write);
    }
    finding.subject = context.names.of(write.group);
    finding.message = fmt::format("{} lowered the target of {} from {} to {} for ", record.actor->title,
                                  finding.subject, write.from, write.to);
    finding.message += counted.empty()
                           ? "only " + count_of(std::ssize(named), "machine")
                           : fmt::format("{}, but had already lowered it for the same {} {} earlier",
                                         list_machines(context.names, write.group, counted),
                                         counted.size() == 1 ? "machine" : "machines",
                                         format_rounded(record.at - finding.since));
    const auto queued = backlogs_.find(write.group);
    const auto held_up = [&](MachineId id) {
      return state.find(id) != nullptr && !state.find(id)->deleting &&
             std::ranges::count(queued->second.causes, units_.at(id).write) > 0;
    };
    if (queued != backlogs_.end() && std::ranges::all_of(named, held_up))
      finding.message +=
          fmt::format("; {} had not begun the deletion: the earlier change was behind {} items in its queue",
                      queued->second.actor->title, queued->second.as<record::KeyQueued>()->ahead);
    report(std::move(finding));
  }

  void forget_gone_machines() {
    if (units_.size() <= 2 * state.machines()) return;
    std::erase_if(units_, [this](const auto& entry) { return state.find(entry.first) == nullptr; });
  }

  std::map<MachineId, Unit> units_;
  std::map<GroupId, Record> backlogs_;  // the last change that was queued behind many others
};

}  // namespace

std::unique_ptr<Check> check_double_scale_down(CheckContext& context) {
  return std::make_unique<DoubleScaleDown>(context);
}

}  // namespace scalerace
