#include "tests/support/random_scenario.h"

#include <algorithm>

#include "analysis/explore/draw.h"
#include "import/load.h"
#include "scenarios/format/writer.h"

namespace scalerace::testing {

std::string random_cluster_with_faults(uint64_t seed, explore::ClusterOptions options) {
  Scenario scenario = ScenarioSource::from_text(explore::random_cluster(seed, options)).scenario();
  const explore::Targets targets(scenario);
  std::vector<EventKind> kinds(explore::kFaultKinds.begin(), explore::kFaultKinds.end());
  std::erase_if(kinds, [&](EventKind kind) { return !targets.offer(kind); });
  std::vector<Event> faults;
  for (uint64_t draw = 0; draw < 4; ++draw)
    explore::FaultDrawer(targets, kinds, 15min, Random(seed).stream(draw)).add_to(faults, nullptr);
  for (Event& fault : faults) {
    if (fault.length) fault.length = std::min<Duration>(*fault.length, 5min);
    scenario.events.push_back(fault);
  }
  return to_yaml(to_value(scenario, Detail::kCompact));
}

}  // namespace scalerace::testing
