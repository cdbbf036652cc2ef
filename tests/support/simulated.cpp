#include "tests/support/simulated.h"

#include <algorithm>

#include "import/load.h"
#include "running/policy_choice.h"
#include "sim/ensure.h"

namespace scalerace::testing {

Simulated::Simulated(const std::string& yaml, const std::string& policy, uint64_t seed, bool skip_nothing) {
  const Simulation simulation(ScenarioSource::from_text(yaml).scenario());
  result_ = simulation.run(PolicyChoice().typed(policy),
                           {.seed = seed, .observers = {this}, .skip_nothing = skip_nothing});
}

const StepSeries& Simulated::series(const std::string& name) const {
  const auto found = std::ranges::find(result_.judgement.series, name, &NamedSeries::name);
  ensure(found != result_.judgement.series.end(), "a test names a series that exists");
  return found->steps;
}

std::vector<int64_t> Simulated::values(const std::string& name) const {
  std::vector<int64_t> taken;
  for (const Step& step : series(name)) taken.push_back(step.value);
  return taken;
}

}  // namespace scalerace::testing
