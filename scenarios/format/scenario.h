#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "checks/check_settings.h"
#include "input/ignored.h"
#include "input/parse.h"
#include "input/value.h"
#include "models/api/settings.h"
#include "models/autoscaler/settings.h"
#include "models/cluster/settings.h"
#include "models/hpa/settings.h"
#include "models/mcm/settings.h"
#include "models/objects/events.h"
#include "models/objects/node_group_spec.h"
#include "models/objects/workload_spec.h"
#include "scenarios/format/expectation.h"

namespace scalerace {

constexpr int kScenarioVersion = 1;

struct NamedSeries {
  std::string name;  // such as `nodeGroups.z3.target`
  StepSeries steps;

  bool operator==(const NamedSeries&) const = default;
};

// What a real system did.
struct Observed {
  Duration tolerance = 25s;
  int seeds = 10;
  double share = 0.5;
  std::vector<NamedSeries> series;
};

// A scenario as plain data: checked, with every default filled in and every `copies` expanded.
struct Scenario {
  std::string name;
  std::string description;
  Duration duration = 1h;
  std::optional<ClockTime> start;
  uint64_t seed = 1;
  std::string policy = "stock";
  FlagDefaults defaults = FlagDefaults::kUpstream;
  std::vector<std::string> allow_ignored;

  autoscaler::Settings autoscaler;
  mcm::Settings mcm;
  hpa::Settings hpa;
  cluster::Settings cluster;
  api::Settings api;

  std::vector<NodeGroupSpec> groups;
  std::vector<WorkloadSpec> workloads;
  std::vector<Event> events;  // in the file's order

  CheckSettings checks;
  std::vector<Case> cases;
  std::optional<Observed> observed;

  // What reading it found. None of these changes a run.
  std::vector<std::string> assumptions;  // guesses and defaults that matter
  std::vector<Ignored> ignored;
  std::vector<std::string> warnings;
};

// Those that have one at time 0, or get one by an `update`.
std::vector<WorkloadId> workloads_with_hpa(const Scenario& scenario);

}  // namespace scalerace
