#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "checks/cluster_state.h"
#include "checks/judgement.h"
#include "checks/series.h"

namespace scalerace {

// Counts what the series do not tell, and works out the metrics from both.
class Meter : public Observer {
 public:
  // The state must have each record before this does.
  Meter(const Catalog& catalog, const ClusterState& state);

  Kinds kinds() const override;
  void on_record(const Record& record) override;

  void finish(const SeriesRecorder& series, Time end, Judgement& judgement);

 private:
  struct Instances {
    int running = 0;
    Time since{};
    double seconds = 0;

    void add(int count, Time now);
  };

  void on_pod(const Record& record, const record::PodChanged& pod);
  void on_machine(const Record& record, const record::MachineChanged& machine);
  void count_wait(Duration wait);
  Duration wait_p99() const;

  const Catalog* catalog_;
  const ClusterState* state_;
  std::vector<Instances> instances_;   // by group
  std::map<Duration, int64_t> waits_;  // how many pods waited so long, rounded so that this stays small
  int64_t pods_created_ = 0;
  int64_t evictions_ = 0;
  int64_t machines_created_ = 0;
  int64_t machines_deleted_ = 0;
};

}  // namespace scalerace
