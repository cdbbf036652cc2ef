#pragma once

#include <memory>
#include <vector>

#include "analysis/drill/watch.h"
#include "models/common/explain/answer.h"

namespace scalerace::drill {

// Sets the cause, the culprits and the remedies of sufferings that one run showed. It replays that run a few
// times at most.
void diagnose(const Scenario& staged, const Trial& trial, const Demand& demand, const NamedPolicy& policy,
              const std::vector<Suffering*>& sufferings);

// The changes worth trying, the likeliest first. `lifts` is what `explain` says would remove the cause.
std::vector<std::vector<Edit>> remedies_for(const Suffering& suffering, const Scenario& staged,
                                            const Trial& trial, const Demand& demand,
                                            const std::vector<explain::SettingValues>& lifts);

// The zones of the groups that admit its pods.
std::set<std::string> zones_for(const WorkloadSpec& workload, const Scenario& cluster);

}  // namespace scalerace::drill
