#include "analysis/run_on.h"

#include <algorithm>

#include "models/all/models.h"

namespace scalerace {

Duration time_to_settle(const Scenario& scenario) {
  constexpr Duration kMargin = 5min;
  if (scenario.groups.empty()) return 0s;
  const CheckSettings& checks = scenario.checks;
  Duration idle{};
  for (const Model* model : models_in_use(scenario)) idle = std::max(idle, model->scale_down_delay(scenario));
  return kMargin + std::max({checks.pending_after, checks.stranded_after, idle + checks.idle_after});
}

}  // namespace scalerace
