#include "recording/facts/merged_trace.h"

#include <algorithm>
#include <map>
#include <set>

#include "models/autoscaler/decisions.h"
#include "models/autoscaler/settings.h"
#include "models/mcm/settings.h"

namespace scalerace::recording {
namespace {

// Beyond the ids of the facts.
constexpr int64_t kFirstLoggedId = int64_t{1} << 50U;

void for_each_reference(Record& record, auto change) {
  for (RecordId& cause : record.causes) change(cause);
  logs::for_each_link(record.what, change);
}

class Merger {
 public:
  Merger(const Played& played, Duration duration) : played_(played), duration_(duration) {}

  void add_decisions(const logs::History& logged) {
    logged.trace->for_each_record([&](Record record) {
      // The first loop begins at time 0 or later, give or take the reading of two clocks.
      record.at = std::max(*logged.logs.start + record.at - played_.zero, Time{});
      record.id.value += kFirstLoggedId;
      for_each_reference(record, [](RecordId& id) { id.value += id.valid() ? kFirstLoggedId : 0; });
      if (record.at <= duration_) add_decision(record, own_group(logged, group_of(record)));
    });
  }

  void add_facts() {
    // MCM sometimes makes a machine too many while it sets the cluster up.
    std::set<MachineId> gone_before;
    for (const auto& [record, asked] : played_.facts) {
      if (record.at == 0s && record.as<record::MachineDeleting>() != nullptr && record.actor == mcm::kManager)
        gone_before.insert(machines_of(record).front());
    }
    for (auto [record, asked] : played_.facts) {
      if (!machines_of(record).empty() && gone_before.contains(machines_of(record).front())) continue;
      const RecordId loop = record.actor == autoscaler::kActor ? loop_at(asked) : RecordId();
      visit_as<record::TargetChanged, record::ScaleDownStarted, record::RemovalRequested>(
          record.what, [&](auto& what) { what.loop = loop; });
      if (auto* removal = record.what.as<record::RemovalRequested>()) mark_repair(*removal);
      if (auto* write = record.what.as<record::TargetChanged>()) add_reason(record, *write);
      records_.push_back(record);
    }
  }

  // At time 0 the facts come first, since they hold the cluster as it was before.
  std::vector<Record> finish() {
    std::ranges::stable_sort(records_, {}, [](const Record& record) {
      return std::pair(record.at, record.id.value >= kFirstLoggedId);
    });
    std::map<RecordId, RecordId> positions;
    for (Record& record : records_) {
      for_each_reference(record,
                         [&](RecordId& id) { id = positions.contains(id) ? positions.at(id) : RecordId(); });
      const RecordId position = RecordId::at(positions.size());
      record.id = positions[record.id] = position;
    }
    return std::move(records_);
  }

 private:
  GroupId own_group(const logs::History& logged, GroupId group) const {
    if (!group.valid()) return {};
    const auto found = std::ranges::find(played_.group_objects, logged.names.of(group));
    return found == played_.group_objects.end()
               ? GroupId()
               : GroupId::at(static_cast<size_t>(found - played_.group_objects.begin()));
  }

  void add_decision(Record record, GroupId group) {
    if (record.is<autoscaler::LoopStarted>()) loops_[record.at] = record.id;
    if (record.is<autoscaler::LoopStarted, autoscaler::LoopEnded>()) records_.push_back(record);
    if (!group.valid()) return;
    visit_as<autoscaler::ScaleUpPlanned, autoscaler::ScaleUpChanged>(record.what, [&](auto& what) {
      what.group = group;
      records_.push_back(record);
    });
    if (const auto* plan = record.as<autoscaler::ScaleUpPlanned>()) plans_[{plan->loop, group}] = record.id;
    if (const auto* removal = record.as<record::RemovalRequested>();
        removal && removal->reason == SizeReason::kSizeRepair)
      repairs_.emplace(removal->loop, group);
  }

  // Our clock is read a few milliseconds before a request is taken.
  RecordId loop_at(Time asked) const {
    const auto next = loops_.upper_bound(asked + 5ms);
    return next == loops_.begin() ? RecordId() : std::prev(next)->second;
  }

  // Only the log tells a repair of the size from a removal of the machines that are still marked.
  void mark_repair(record::RemovalRequested& removal) const {
    if (!repairs_.contains({removal.loop, removal.group})) return;
    removal.reason = SizeReason::kSizeRepair;
    removal.nameless = std::max(removal.nameless, 1);
    removal.machines.clear();
  }

  void add_reason(Record& record, record::TargetChanged& write) const {
    const std::pair key(write.loop, write.group);
    if (write.to < write.from && repairs_.contains(key)) write.reason = SizeReason::kSizeRepair;
    if (write.to > write.from && plans_.contains(key)) record.causes[0] = plans_.at(key);
  }

  const Played& played_;
  Duration duration_;
  std::vector<Record> records_;
  std::map<Time, RecordId> loops_;
  std::map<std::pair<RecordId, GroupId>, RecordId> plans_;  // both by loop and group
  std::set<std::pair<RecordId, GroupId>> repairs_;
};

}  // namespace

std::vector<Record> merged_trace(const Played& played, const logs::History* logged, Duration duration) {
  Merger merger(played, duration);
  if (logged != nullptr) merger.add_decisions(*logged);
  merger.add_facts();
  return merger.finish();
}

}  // namespace scalerace::recording
