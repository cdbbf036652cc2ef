#include "analysis/diff/diff.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "analysis/diff/probes.h"
#include "import/manifests/manifests.h"
#include "scenarios/format/validate.h"
#include "scenarios/format/writer.h"

namespace scalerace {
namespace {

// The seeds of a trial on which each change is tried alone.
constexpr size_t kCoverageSeeds = 3;

// All by which two runs can differ. Prices and capacities change metrics without changing what happens.
struct Fingerprint {
  bool operator==(const Fingerprint&) const = default;

  uint64_t seed;
  uint64_t digest;
  Metrics metrics;
};

Fingerprint fingerprint_of(const RunResult& run) { return {run.seed, run.digest, run.judgement.metrics}; }

struct Trial {
  Subject base;
  Subject head;
  // The head's scenario, with a further override.
  std::function<Scenario(const Override&)> vary_head;
  NamedPolicy policy{};
  std::vector<Fingerprint> differing{};  // the head's runs on the first seeds on which the sides differ
};

// One side's manifests, read once for all the trials.
LoadRequest read_side(const std::vector<std::string>& paths, const std::vector<Override>& overrides,
                      const std::string& unapplied_plan = {}) {
  return {.manifests = paths,
          .replace_manifests = true,
          .overrides = overrides,
          .read_manifests = std::make_shared<const Manifests>(paths, unapplied_plan)};
}

ManifestSide manifests_alone(LoadRequest side) {
  side.overrides.clear();
  side.lenient = true;
  return {side.read_manifests->fragment(), ScenarioSource(side).scenario()};
}

// Without node groups every pod has room, and without workloads no node is needed. Either would pass as an
// improvement, and is more likely a file that was moved or not rendered.
void require_comparable(const Scenario& base, const Scenario& head) {
  const bool lost_groups = !base.groups.empty() && head.groups.empty();
  if (!lost_groups && (base.workloads.empty() || !head.workloads.empty())) return;
  throw InputError({"--head"},
                   fmt::format("it has no {0}, while the base has, so the two cannot be compared",
                               lost_groups ? "node group" : "workload"),
                   "Check that the head holds all of its manifests, or add the missing ones with -f.");
}

std::vector<Trial> scenario_trials(const DiffRequest& request, LoadRequest base, LoadRequest head) {
  std::vector<Trial> trials;
  for (const std::string& scenario : request.scenarios) {
    base.scenario = head.scenario = scenario;
    const ScenarioSource source(head);
    trials.push_back({Subject(base), Subject(source, head),
                      [source](const Override& change) { return source.scenario({change}); }});
    require_comparable(trials.back().base.scenario(), trials.back().head.scenario());
  }
  return trials;
}

std::vector<Trial> probe_trials(const DiffRequest& request, const LoadRequest& base,
                                const LoadRequest& head) {
  const ScenarioSource source(head);
  const Scenario old_cluster = ScenarioSource(base).scenario();
  const Scenario new_cluster = source.scenario();
  require_comparable(old_cluster, new_cluster);
  const auto probes = std::make_shared<const Probes>(old_cluster, new_cluster);
  const auto subject = [&](Probe probe, const Scenario& cluster, const std::string& side) {
    Scenario scenario = probes->apply(probe, cluster);
    LoadRequest load;
    if (request.save_probe) load.scenario = request.save_probe(scenario, side);
    return Subject(std::move(scenario), load);
  };
  std::vector<Trial> trials;
  for (const Probe probe : probes->useful()) {
    trials.push_back(
        {subject(probe, old_cluster, "base"), subject(probe, new_cluster, "head"),
         [=](const Override& change) { return probes->apply(probe, source.scenario({change})); }});
  }
  if (trials.empty()) {
    throw InputError({"--base"}, "these manifests have no node group, Deployment or StatefulSet to probe",
                     "Add the missing manifests with -f, or name a scenario.");
  }
  return trials;
}

// One trial that has it is enough, since each scenario may give load to other workloads.
void require_metric(const std::vector<Trial>& trials, const MetricKey& key) {
  for (const Trial& trial : trials) {
    try {
      return check_metric(trial.head.scenario(), key, {"--allow " + key.name()});
    } catch (const InputError&) {
      if (&trial == &trials.back()) throw;
    }
  }
}

// A wait of about the spike's length is one that only its end ended.
constexpr Duration kSaturatedWait = kSpikeLength - 1min;

struct SideRun {
  RunResult run;
  BlockedTime blocked;

  void add_to(DiffSide& side, std::span<const MetricKey> of_workloads) const {
    side.tally.add(run, of_workloads);
    for (const auto& [block, time] : blocked) side.blocked[block] += time;
  }
};

SideRun run_side(const Subject& side, const NamedPolicy& policy, uint64_t seed) {
  DrainWatch drains(side.simulation().names());
  RunResult run = side.run(policy, {.seed = seed, .with_causes = false, .observers = {&drains}});
  return {std::move(run), drains.finish(side.scenario().duration)};
}

Duration longest_above_zero(const StepSeries& steps, Time end) {
  Duration longest{};
  Time since = kNever;
  for (const Step& step : steps) {
    if (since != kNever) longest = std::max(longest, step.at - since);
    since = step.value > 0 ? std::min(since, step.at) : kNever;
  }
  return since == kNever ? longest : std::max(longest, end - since);
}

void note_saturation(const RunResult& base, DiffTrial& probe) {
  if (base.judgement.metrics[Metric::kPendingP99].value_or(0) < to_seconds(kSaturatedWait)) return;
  for (const auto& [workload, pending] : base.pending_pods()) {
    if (longest_above_zero(*pending, probe.base.scenario.duration) >= kSaturatedWait)
      probe.saturated.insert(workload);
  }
}

bool run_trials(std::vector<Trial>& trials, DiffResult& result, const Execution& execution) {
  return for_each_seed(
      result.trials, execution,
      [&](size_t item, uint64_t seed) {
        const Trial& trial = trials[item];
        return std::array{run_side(trial.base, trial.policy, seed), run_side(trial.head, trial.policy, seed)};
      },
      [&](size_t item, const std::array<SideRun, 2>& runs) {
        const auto& [base, head] = runs;
        base.add_to(result.trials[item].base, result.workload_metrics);
        head.add_to(result.trials[item].head, result.workload_metrics);
        if (result.probed) note_saturation(base.run, result.trials[item]);
        std::vector<Fingerprint>& differing = trials[item].differing;
        if (differing.size() < kCoverageSeeds && fingerprint_of(base.run) != fingerprint_of(head.run))
          differing.push_back(fingerprint_of(head.run));
      });
}

// A workload with an allowance of its own answers for its own rise, which so leaves the sum over all.
double rise_judged_apart(const DiffTrial& trial, const MetricKey& sum) {
  if (sum.of_workload() || sum.metric == Metric::kPendingP99) return 0;
  double rise = 0;
  for (const auto& [key, spread] : trial.head.tally.of_workloads) {
    if (key.metric == sum.metric) rise += spread.median() - trial.base.tally[key].median();
  }
  return std::max(rise, 0.0);
}

void find_worse(DiffTrial& trial, const Allowances& allowances) {
  const Tally& base = trial.base.tally;
  const Tally& head = trial.head.tally;
  for (const CheckKind check : all_of<CheckKind>()) {
    if (head[check].seeds > base[check].seeds) trial.worse_checks.push_back(check);
  }
  for (const MetricKey& key : all_metrics_and(workload_metrics(allowances))) {
    if (base[key].empty() || head[key].empty()) continue;
    // Every new HPA or group sends requests, so a rise is worse only where the user has set a limit.
    if (key.metric == Metric::kApiRequests && !allowances.contains(key)) continue;
    if (rises_too_far(key, base[key].median(), head[key].median() - rise_judged_apart(trial, key),
                      allowances))
      trial.worse_metrics.push_back(key);
  }
}

// Whether the head runs differently with this one change taken back.
bool depends_on(const Trial& trial, const SettingChange& change) {
  if (trial.differing.empty()) return false;
  if (change.base == kWholeItem || change.head == kWholeItem) return true;
  std::optional<Subject> undone;
  try {
    undone.emplace(trial.vary_head({change.path, change.base.value_or("null"), {}}), LoadRequest());
  } catch (const InputError&) {
    // The head is not even valid without it, as with a maximum that was raised along with the minimum.
    return true;
  }
  return std::ranges::any_of(trial.differing, [&](const Fingerprint& head) {
    return fingerprint_of(undone->run(trial.policy, {.seed = head.seed, .with_causes = false})) != head;
  });
}

bool find_coverage(const std::vector<Trial>& trials, std::vector<SettingChange>& changes,
                   const Execution& execution) {
  if (changes.empty()) return true;
  std::vector<std::array<FlatSettings, 2>> in_effect;
  in_effect.reserve(trials.size());
  for (const Trial& trial : trials) {
    in_effect.push_back({flatten_settings(to_value(trial.base.scenario())),
                         flatten_settings(to_value(trial.head.scenario()))});
  }
  const auto coverage_of = [&](size_t number) {
    const SettingChange& change = changes[number];
    if (change.coverage == Coverage::kNotModelled) return change.coverage;
    Coverage coverage = Coverage::kOverridden;
    for (size_t trial = 0; trial < trials.size(); ++trial) {
      const auto& [base, head] = in_effect[trial];
      if (setting_at(base, change.path) == setting_at(head, change.path)) continue;
      if (depends_on(trials[trial], change)) return Coverage::kExercised;
      coverage = Coverage::kNotExercised;
    }
    return coverage;
  };
  return for_each_run(changes.size(), execution, coverage_of,
                      [&](size_t number, Coverage coverage) { changes[number].coverage = coverage; });
}

}  // namespace

bool DiffResult::worse() const { return std::ranges::any_of(trials, &DiffTrial::worse); }

bool DiffResult::tested_nothing() const {
  const auto needs_test = [&](const SettingChange& change) {
    return std::ranges::count(allow_ignored, change.path) == 0;
  };
  return !worse() && std::ranges::any_of(changes, needs_test) &&
         std::ranges::count(changes, Coverage::kExercised, &SettingChange::coverage) == 0;
}

std::string DiffResult::accept_untested_setting() const {
  std::vector<std::string> names = allow_ignored;
  for (const SettingChange& change : changes) names.push_back(change.path);
  return allow_ignored_setting(names);
}

std::set<DrainBlock> DiffResult::new_drain_blocks() const {
  // An unchanged budget makes nodes take turns, for longer if a timer is longer. That is no new block.
  const auto only_queues = [&](const DrainBlock& block) {
    const std::string workload = "workloads." + block.subject + ".";
    const auto touches = [&](const SettingChange& change) {
      return (change.path + ".").starts_with(workload);
    };
    return block.verdict == DrainBlocker::kDisruptionBudget && std::ranges::none_of(changes, touches);
  };
  std::set<DrainBlock> blocks;
  for (const DiffTrial& trial : trials) {
    for (const DrainBlock& block : new_blocks(trial.base.blocked, trial.head.blocked)) {
      if (!only_queues(block)) blocks.insert(block);
    }
  }
  return blocks;
}

std::optional<DiffResult> diff(const DiffRequest& request, const Execution& execution) {
  const LoadRequest base = read_side(request.base, request.overrides, request.plan);
  const LoadRequest head = read_side(request.head, request.overrides);
  std::vector<Note> in_base;
  std::vector<Note> in_head;
  DiffResult result{.probed = request.scenarios.empty(),
                    .workload_metrics = workload_metrics(request.allowances)};
  std::vector<Trial> trials =
      result.probed ? probe_trials(request, base, head) : scenario_trials(request, base, head);
  for (Trial& trial : trials) {
    trial.base.require_placement_modelled();
    trial.head.require_placement_modelled();
    const Scenario& scenario = trial.head.scenario();
    trial.policy = request.policies.for_scenario(scenario);
    result.trials.push_back({request.seeds.value_or(usual_seeds(scenario)),
                             {trial.base.summary(), trial.policy.name},
                             {trial.head.summary(), trial.policy.name}});
    std::ranges::copy(scenario.allow_ignored, std::back_inserter(result.allow_ignored));
    std::ranges::copy(trial.base.scenario().warnings, std::back_inserter(in_base));
    std::ranges::copy(scenario.warnings, std::back_inserter(in_head));
  }
  for (const MetricKey& key : result.workload_metrics) require_metric(trials, key);
  request.policies.require_used();
  result.new_warnings = new_warnings(in_base, in_head);
  result.changes = changed_settings(manifests_alone(base), manifests_alone(head));
  if (!run_trials(trials, result, execution) || !find_coverage(trials, result.changes, execution))
    return std::nullopt;
  for (DiffTrial& trial : result.trials) find_worse(trial, request.allowances);
  return result;
}

}  // namespace scalerace
