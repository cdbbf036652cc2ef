#pragma once

#include <map>
#include <tuple>
#include <utility>

#include "checks/cluster_state.h"
#include "reports/html/activity/activity.h"

namespace scalerace::html {

// Folds a run's records into an Activity. Pass it in RunOptions::observers, one for each run.
class Recorder : public Observer {
 public:
  Recorder(const Scenario& scenario, const Names& names);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  void on_record(const Record& record) override;
  const Activity& activity() const { return activity_; }
  Activity take_activity() && { return std::move(activity_); }

 private:
  struct Loop {
    Time started{};
    int number = 0;
    int skipped = 0;  // since the one before, which logs fold into this one
    bool acted = false;
    bool interrupted = false;  // by a hang or a restart, since the last one ended
  };

  void keep(const Record& record, const Traits& traits);
  void follow_events(const Record& record);
  void follow_loops(const Record& record, const Traits& traits);
  void follow_beliefs(const Record& record, const Traits& traits);
  void follow_changes(const Record& record);
  void follow_machines(const Record& record);

  Activity activity_;
  Catalog catalog_;     // of the groups alone
  ClusterState state_;  // of their machines
  std::map<Actor, Loop> loops_;
  std::map<std::tuple<Actor, GroupId, WorkloadId>, Record> views_;
};

}  // namespace scalerace::html
