#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "checks/cluster_state.h"
#include "models/common/cluster_spec.h"
#include "models/common/explain/answer.h"
#include "models/common/explain/history.h"
#include "trace/narration.h"

namespace scalerace::explain {

// The last record of one kind about one subject, such as the verdict on one node.
struct LastRecord {
  Record record;
  Time since{};               // when its state began
  std::optional<Time> ended;  // when another state followed, after the time in question

  template <class T>
  const T& as() const {
    return *record.as<T>();
  }
};

// Watches a replay. It keeps the cluster and the controllers' decisions as they stand at the time in
// question, and from then on only notes when and how each of them ends.
class StateAtTime : public Observer {
 public:
  StateAtTime(const ClusterSpec& spec, const Catalog& catalog, Focus focus);

  void on_record(const Record& record) override;

  const ClusterState& state() const { return state_; }
  const History& history() const { return history_; }
  const Story& before() const { return before_; }
  const Story& after() const { return after_; }

  // These are null if there is none. A record about a machine is found without its workload.
  template <class T>
  const LastRecord* last(GroupId group = {}, WorkloadId workload = {}, MachineId machine = {}) const {
    return find_in(records_, {kind_of<T>(), {group, workload, machine}});
  }
  const Record* last_decision(Actor actor, GroupId group, WorkloadId workload = {},
                              MachineId machine = {}) const {
    return find_in(decisions_, {actor, {group, workload, machine}});
  }
  const Record* last_view(Actor actor, GroupId group, WorkloadId workload = {}) const {
    return find_in(views_, {actor, {group, workload, {}}});
  }
  const Record* later_deletion(MachineId machine) const { return find_in(later_deletions_, machine); }
  // When the pod in question got a node or was deleted; otherwise the last of a workload's pending pods.
  const Record* later_served(WorkloadId workload) const { return find_in(later_served_, workload); }
  std::optional<Time> later_end(RecordId fault) const { return time_in(later_ends_, fault); }
  // When one of a group's nodes next became Ready.
  std::optional<Time> later_arrival(GroupId group) const { return time_in(later_arrivals_, group); }
  // When the next record of that kind about the group came.
  template <class T>
  std::optional<Time> later(GroupId group) const {
    return time_in(later_records_, {kind_of<T>(), {group, {}, {}}});
  }
  // After the `update` events so far.
  action::WorkloadState spec(WorkloadId workload) const;
  const std::optional<DisruptionBudget>& budget(WorkloadId workload) const;
  // The position of the last of those among the events.
  std::optional<int> last_update(WorkloadId workload) const;
  // The last record of the pod in question up to that time.
  const std::optional<Record>& pod() const { return pod_; }

 private:
  using Subject = std::tuple<GroupId, WorkloadId, MachineId>;
  using KindAndSubject = std::pair<size_t, Subject>;

  template <class Key, class T>
  static const T* find_in(const std::map<Key, T>& all, const Key& key) {
    const auto found = all.find(key);
    return found == all.end() ? nullptr : &found->second;
  }

  template <class Key>
  static std::optional<Time> time_in(const std::map<Key, Time>& all, const Key& key) {
    const Time* time = find_in(all, key);
    return time == nullptr ? std::nullopt : std::optional(*time);
  }

  static std::optional<Subject> subject_of(const Record& record);
  const action::WorkloadState* updated(WorkloadId workload) const;
  bool relates_to_focus(const Record& record) const;
  void remember(const Record& record);
  void follow(const Record& record);

  const ClusterSpec* spec_;
  const Catalog* catalog_;
  Focus focus_;
  ClusterState state_;
  History history_;
  std::map<KindAndSubject, LastRecord> records_;
  std::map<std::pair<Actor, Subject>, Record> decisions_;
  std::map<std::pair<Actor, Subject>, Record> views_;
  std::optional<Record> pod_;
  std::map<WorkloadId, int> updates_;
  std::map<MachineId, Record> later_deletions_;
  std::map<WorkloadId, Record> later_served_;
  std::map<RecordId, Time> later_ends_;
  std::map<GroupId, Time> later_arrivals_;
  std::map<KindAndSubject, Time> later_records_;
  Story before_;
  Story after_;
};

}  // namespace scalerace::explain
