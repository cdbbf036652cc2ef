#pragma once

#include <optional>
#include <string>
#include <vector>

#include "import/load.h"
#include "models/common/release.h"
#include "running/simulation.h"
#include "sim/ensure.h"

namespace scalerace {

// What every report says of a scenario.
struct ScenarioSummary {
  std::string name;
  std::string description;
  Duration duration{};
  std::optional<ClockTime> start;
  std::vector<ModelledRelease> releases;
  std::vector<std::string> assumptions;
  std::vector<Ignored> ignored;
  std::vector<std::string> warnings;
  std::vector<std::string> arguments;  // those of `run` that load it
  std::vector<CheckKind> checks_off;

  void add_overrides(const std::vector<Override>& overrides);  // to the arguments
  // The words of the command that repeats one run.
  std::vector<std::string> replay(const std::string& policy, uint64_t seed) const;
};

ScenarioSummary summarize(const Scenario& scenario, const LoadRequest& request = {});

// Adds the releases, assumptions, ignored fields and warnings that `summary` lacks.
void add_basis_of(const ScenarioSummary& other, ScenarioSummary& summary);

// An InternalError in one run, with the command that repeats that run.
struct RunFault : InternalError {
  RunFault(const std::string& what, std::vector<std::string> words)
      : InternalError(what), replay(std::move(words)) {}

  std::vector<std::string> replay;
};

// A scenario that a command runs, and that knows how it was loaded.
class Subject {
 public:
  explicit Subject(const LoadRequest& request) : Subject(ScenarioSource(request), request) {}
  // `source` must have been made from `request`.
  Subject(const ScenarioSource& source, const LoadRequest& request,
          const std::vector<Override>& further = {});
  // One that was built in memory, and that `run` could load as `request` says.
  Subject(Scenario scenario, const LoadRequest& request);

  const Simulation& simulation() const { return simulation_; }
  const Scenario& scenario() const { return simulation_.scenario(); }
  const ScenarioSummary& summary() const { return summary_; }

  // Simulation::run, except that a fault in it is a RunFault.
  RunResult run(const NamedPolicy& policy, const RunOptions& options) const;

  // Whether the scenario has an `observed` block, and the command line put another policy in place of its
  // own.
  bool observed_under_another(const NamedPolicy& policy) const;

  // For the commands that pass or fail: throws if a hard placement rule is ignored and not allowed.
  void require_placement_modelled() const;

 private:
  Simulation simulation_;
  ScenarioSummary summary_;
};

// Such as `allowIgnored=["a", "b"]`, each name once. It is safe between a shell's single quotes.
std::string allow_ignored_setting(const std::vector<std::string>& names);

// The path as a command takes it: one that begins with a hyphen would be an option.
std::string as_argument(const std::string& path);

// Such as `1m30s`, or `1m to 2m`.
std::string format_delay(Delay delay);

// Such as `events.1 (hang at 35s)`.
std::string describe_event(const Scenario& scenario, int position);

}  // namespace scalerace
