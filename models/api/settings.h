#pragma once

#include <array>
#include <vector>

#include "models/objects/step_series.h"
#include "sim/setting.h"
#include "sim/time.h"

namespace scalerace::api {

// The default priority levels of API Priority and Fairness that have queues.
enum class PriorityLevel : uint8_t {
  kLeaderElection,
  kWorkloadHigh,
  kWorkloadLow,
  kSystem,
  kNodeHigh,
  kGlobalDefault,
};
constexpr auto enum_names(PriorityLevel) {
  return std::array{"leader-election", "workload-high", "workload-low",
                    "system",          "node-high",     "global-default"};
}

// The requests of clients that are not modelled, at one priority level.
struct BackgroundLoad {
  PriorityLevel level = PriorityLevel::kWorkloadLow;
  StepSeries requests_per_second;
  Duration seat_time = 100ms;  // of one request
  int clients = 100;
};

struct Settings {
  Delay latency{10ms, 50ms};   // a request's round trip; it commits at the midpoint
  Delay watch_lag{2ms, 30ms};  // from a commit to a watcher's cache
  // The server has as many seats as these two together.
  int max_requests_inflight = 400;
  int max_mutating_requests_inflight = 200;
  std::vector<BackgroundLoad> load;
};

// A client's token bucket. As in client-go, a negative rate means no limit, and 0 means these defaults.
struct RateLimit {
  double qps = 5;
  int burst = 10;
};

// The flags of leader election. All the modelled programs have the same defaults.
struct LeaderElection {
  bool enabled = true;
  Duration lease_duration = 15s;
  Duration renew_deadline = 10s;
  Duration retry_period = 2s;
};

// Adds those flags to a program's others.
SettingList with_leader_election(SettingList others, LeaderElection& flags);

// How a program takes part in leader election: its flags, and what its `main` and its client-go do.
struct Candidate {
  LeaderElection flags{.enabled = false};
  bool renews_without_reading = true;  // client-go 0.30 and later
  Duration request_timeout = kNever;
  bool lists_nodes_first = false;  // and exits if that fails
  bool new_identity = false;       // in each life, so that it must wait for its own old lease to expire
  // How it gives the lease up before it exits. It keeps working meanwhile.
  enum class Release : uint8_t { kNone, kUpdate, kReadAndUpdate } release = Release::kNone;
  Duration release_timeout = kNever;
};

}  // namespace scalerace::api
