#include "scalerace/simulator.h"

#include <fmt/format.h>

#include <utility>

#include "input/input_error.h"
#include "input/text.h"
#include "library/guarded_policy.h"
#include "running/policy_choice.h"
#include "running/single.h"

namespace scalerace {
namespace {

// InputError is not installed, so it may not leave the library.
template <class Call>
auto with_public_errors(const Call& call) {
  try {
    return call();
  } catch (const InputError& error) {
    throw BadInput(in_one_line(error));
  }
}

std::vector<Override> parse_overrides(const std::vector<std::string>& texts) {
  std::vector<Override> overrides;
  for (const std::string& text : texts) overrides.push_back(parse_override(text));
  return overrides;
}

Simulator::Violation public_violation(const Violation& violation) {
  Simulator::Violation told{std::string(name_of(violation.check)), violation.at, violation.subject,
                            violation.message};
  for (const Narrated& cause : violation.causes) {
    told.causes.push_back({cause.record.at, std::string(name_of(cause.record.actor)), cause.message});
  }
  return told;
}

Simulator::Result public_result(const SingleResult& single) {
  Simulator::Result result{.scenario = single.scenario.name,
                           .policy = single.run.policy,
                           .seed = single.run.seed,
                           .digest = fmt::format("{:016x}", single.run.digest),
                           .assumptions = single.scenario.assumptions,
                           .warnings = single.scenario.warnings};
  const Judgement& judgement = single.run.judgement;
  for (const Violation& violation : judgement.violations)
    result.violations.push_back(public_violation(violation));
  for (const NamedSeries& series : judgement.series) {
    std::vector<Simulator::Point>& points = result.series[series.name];
    for (const Step& step : series.steps) points.push_back({step.at, step.value});
  }
  for (const Metric metric : all_of<Metric>()) {
    if (judgement.metrics[metric]) result.metrics.emplace(name_of(metric), *judgement.metrics[metric]);
  }
  for (const auto& [key, value] : judgement.metrics.of_workloads) result.metrics.emplace(key.name(), value);
  for (const Ignored& ignored : single.scenario.ignored) result.ignored.push_back(ignored.name);
  return result;
}

}  // namespace

struct Simulator::Loaded : Subject {
  using Subject::Subject;
};

Simulator::Simulator(std::shared_ptr<const Loaded> loaded) : loaded_(std::move(loaded)) {}

Simulator Simulator::load(const std::string& scenario, const std::vector<std::string>& overrides) {
  return with_public_errors([&] {
    const LoadRequest request{.scenario = scenario, .overrides = parse_overrides(overrides)};
    return Simulator(std::make_shared<const Loaded>(request));
  });
}

Simulator Simulator::from_text(const std::string& text, const std::vector<std::string>& overrides) {
  return with_public_errors([&] {
    return Simulator(std::make_shared<const Loaded>(ScenarioSource::from_text(text), LoadRequest(),
                                                    parse_overrides(overrides)));
  });
}

void Simulator::add_policy(NamedPolicy policy) { add_guarded(std::move(policy), added_); }

Simulator::Result Simulator::run(const std::optional<std::string>& policy,
                                 std::optional<uint64_t> seed) const {
  return with_public_errors([&] {
    const Scenario& scenario = loaded_->scenario();
    const PolicyChoice choice{.policy = policy, .added = added_};
    return public_result(run_single(*loaded_, choice.for_scenario(scenario), seed.value_or(scenario.seed)));
  });
}

}  // namespace scalerace
