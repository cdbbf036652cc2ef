#pragma once

#include <optional>
#include <set>
#include <vector>

#include "reports/html/activity/activity.h"

namespace scalerace::html {

// Folds a run's records into an Activity. Pass it in RunOptions::observers, one for each run.
class Recorder : public Observer {
 public:
  Recorder(const Scenario& scenario, const Names& names);

  void on_record(const Record& record) override;
  const Activity& activity() const { return activity_; }

 private:
  void keep(const Record& record);
  void follow_events(const Record& record);
  void follow_loops(const Record& record);
  void follow_beliefs(const Record& record);
  void follow_load(const Record& record);
  void follow_changes(const Record& record);
  void follow_machines(const Record& record);

  struct Machines {
    std::set<MachineId> active;
    std::set<MachineId> coming;
  };

  Activity activity_;
  Time loop_started_{};
  bool loop_acted_ = false;
  bool loops_interrupted_ = false;
  std::vector<std::optional<Record>> group_beliefs_;
  std::vector<std::optional<Record>> hpa_beliefs_;
  std::vector<Machines> machines_;  // by group
};

}  // namespace scalerace::html
