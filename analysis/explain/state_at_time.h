#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "analysis/explain/focus.h"
#include "checks/cluster_state.h"
#include "trace/story.h"

namespace scalerace::explain {

// The last record on one matter, such as the verdict on one node.
struct Memory {
  Record record;
  Time since{};               // records of the same gist have followed one another
  std::optional<Time> ended;  // when one of another gist came, after the time in question
};

// Watches a replay. It keeps the cluster and the controllers' beliefs as they stand at the time in question,
// and from then on only notes when and how each of them ends.
class StateAtTime : public Observer {
 public:
  StateAtTime(const Simulation& simulation, Focus focus);

  void on_record(const Record& record) override;

  const ClusterState& state() const { return state_; }
  const Story& before() const { return before_; }
  const Story& after() const { return after_; }

  // These are null if there is none. The ids are those that the kind of record has, less a blocking workload.
  template <class T>
  const Memory* last(GroupId group = {}, WorkloadId workload = {}, MachineId machine = {}) const {
    return find_in(memories_, Matter{kind_of<T>(), group, workload, machine});
  }
  const Record* later_deletion(MachineId machine) const { return find_in(later_deletions_, machine); }
  // When the pod in question got a node or was given up; otherwise the last of a workload's pending pods.
  const Record* later_served(WorkloadId workload) const { return find_in(later_served_, workload); }
  std::optional<Time> later_end(RecordId fault) const { return time_in(later_ends_, fault); }
  // When MCM next acted on a group's MachineSet, and when one of its new nodes next became Ready.
  std::optional<Time> later_pass(GroupId group) const { return time_in(later_passes_, group); }
  std::optional<Time> later_arrival(GroupId group) const { return time_in(later_arrivals_, group); }
  // After the `update` events so far.
  action::WorkloadState spec(WorkloadId workload) const;
  // The last record of the pod in question up to that time.
  const std::optional<Record>& pod() const { return pod_; }

 private:
  using Matter = std::tuple<size_t, GroupId, WorkloadId, MachineId>;

  template <class Key, class T>
  static const T* find_in(const std::map<Key, T>& all, const Key& key) {
    const auto found = all.find(key);
    return found == all.end() ? nullptr : &found->second;
  }

  template <class Key>
  static std::optional<Time> time_in(const std::map<Key, Time>& all, Key key) {
    const Time* time = find_in(all, key);
    return time == nullptr ? std::nullopt : std::optional(*time);
  }

  static std::optional<Matter> matter_of(const Record& record);
  bool bears_on_focus(const Record& record) const;
  void remember(const Record& record);
  void follow(const Record& record);

  const Simulation* simulation_;
  Focus focus_;
  ClusterState state_;
  std::map<Matter, Memory> memories_;
  std::optional<Record> pod_;
  std::map<WorkloadId, const action::WorkloadState*> updates_;
  std::map<MachineId, Record> later_deletions_;
  std::map<WorkloadId, Record> later_served_;
  std::map<RecordId, Time> later_ends_;
  std::map<GroupId, Time> later_passes_;
  std::map<GroupId, Time> later_arrivals_;
  Story before_;
  Story after_;
};

}  // namespace scalerace::explain
