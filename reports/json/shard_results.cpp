// What a shard holds of each result. The names are part of the shard format.

#include <fmt/format.h>

#include "reports/json/packing.h"
#include "reports/json/shards.h"

namespace scalerace {

// ---- A run ----

void packed_fields(Is<RecordId> auto& id, auto&& f) { f("id", id.value); }
void packed_fields(Is<Step> auto& step, auto&& f) { f("at", step.at), f("value", step.value); }
void packed_fields(Is<NamedSeries> auto& series, auto&& f) {
  f("name", series.name), f("steps", series.steps);
}
void packed_fields(Is<Distance> auto& distance, auto&& f) {
  f("series", distance.series), f("shift", distance.shift);
}

// Reports need a cause's words, not its record's fields.
void packed_fields(Is<Narrated> auto& step, auto&& f) {
  f("record", step.record.id), f("at", step.record.at), f("actor", step.record.actor);
  f("causes", step.record.causes), f("message", step.message);
}

void packed_fields(Is<Violation> auto& violation, auto&& f) {
  f("check", violation.check), f("at", violation.at), f("subject", violation.subject);
  f("message", violation.message), f("causes", violation.causes);
}

void packed_fields(Is<RunResult> auto& run, auto&& f) {
  f("policy", run.policy), f("seed", run.seed), f("events", run.events), f("digest", run.digest);
  f("violations", run.judgement.violations), f("violationCounts", run.judgement.violation_counts);
  f("series", run.judgement.series), f("metrics", run.judgement.metrics.values);
  f("distances", run.judgement.distances), f("untouchedEvents", run.ineffective_events);
  f("workloadMetrics", run.judgement.metrics.of_workloads, AddedLater());
  f("failedRollouts", run.judgement.failed_rollouts, AddedLater());
}

// ---- What every batch has ----

void packed_fields(Is<Seeds> auto& seeds, auto&& f) { f("first", seeds.first), f("count", seeds.count); }
void packed_fields(Is<SeedCount> auto& count, auto&& f) { f("seeds", count.seeds), f("first", count.first); }
void packed_fields(Is<Spread> auto& spread, auto&& f) { f("counts", spread.counts); }

void packed_fields(Is<Tally> auto& tally, auto&& f) {
  f("runs", tally.runs), f("violating", tally.violating), f("checks", tally.checks);
  f("violations", tally.violations), f("metrics", tally.metrics);
  f("unaskedRuns", tally.unasked_runs, AddedLater());
  f("workloadMetrics", tally.of_workloads, AddedLater());
}

void packed_fields(Is<ModelledRelease> auto& release, auto&& f) {
  f("program", release.program), f("version", release.version), f("backing", release.backing);
  f("modelledAs", release.modelled_as);
}

void packed_fields(Is<Ignored> auto& ignored, auto&& f) {
  f("name", ignored.name), f("why", ignored.why), f("hardPlacementRule", ignored.hard_placement_rule);
}

void packed_fields(Is<ScenarioSummary> auto& scenario, auto&& f) {
  f("name", scenario.name), f("description", scenario.description), f("duration", scenario.duration);
  f("start", scenario.start), f("releases", scenario.releases), f("assumptions", scenario.assumptions);
  f("ignored", scenario.ignored), f("warnings", scenario.warnings), f("arguments", scenario.arguments);
  f("checksOff", scenario.checks_off, AddedLater());
}

// ---- compare ----

void packed_fields(Is<PolicyOutcome> auto& outcome, auto&& f) {
  f("policy", outcome.policy), f("tally", outcome.tally), f("shown", outcome.shown);
  f("failedTo", outcome.failed_to, AddedLater());
}

void packed_fields(Is<ScenarioComparison> auto& comparison, auto&& f) {
  f("scenario", comparison.scenario), f("seeds", comparison.seeds), f("policies", comparison.policies);
  f("shownSeed", comparison.shown_seed), f("contrast", comparison.contrast), f("source", comparison.source);
}

void packed_fields(Is<CompareResult> auto& result, auto&& f) { f("scenarios", result.scenarios); }

// ---- test ----

void packed_fields(Is<Shortfall> auto& shortfall, auto&& f) {
  f("what", shortfall.what), f("at", shortfall.at);
}
void packed_fields(Is<ShortSeeds> auto& seeds, auto&& f) {
  f("count", seeds.count), f("shortfalls", seeds.shortfalls);
}

void packed_fields(Is<CaseOutcome> auto& outcome, auto&& f) {
  f("scenario", outcome.scenario), f("file", outcome.file), f("name", outcome.name),
      f("policy", outcome.policy);
  f("seeds", outcome.seeds), f("share", outcome.share), f("tolerance", outcome.tolerance);
  f("runs", outcome.runs), f("met", outcome.met), f("breached", outcome.breached),
      f("missed", outcome.missed);
  f("untouched", outcome.ineffective), f("distance", outcome.distance), f("distances", outcome.distances);
  f("policyReplaced", outcome.policy_replaced, AddedLater());
  f("pendingAtEnd", outcome.pending_at_end, AddedLater());
  f("unaskedRuns", outcome.unasked_runs, AddedLater());
}

void packed_fields(Is<TestResult> auto& result, auto&& f) { f("cases", result.cases); }

// ---- sweep ----

void packed_fields(Is<Axis> auto& axis, auto&& f) { f("path", axis.path), f("values", axis.values); }

void packed_fields(Is<SweepRequirement> auto& requirement, auto&& f) {
  f("text", requirement.text), f("metric", requirement.metric);
  f("relation", requirement.comparison.relation), f("value", requirement.comparison.value);
}

void packed_fields(Is<SweepPoint> auto& point, auto&& f) {
  f("values", point.values), f("policy", point.policy), f("tally", point.tally);
  f("unservedPods", point.unserved_pods, AddedLater()), f("stuckPods", point.stuck_pods, AddedLater());
  f("runsWithoutPods", point.runs_without_pods, AddedLater()), f("prices", point.prices, AddedLater());
}

void packed_fields(Is<SweepResult> auto& result, auto&& f) {
  f("scenario", result.scenario), f("seeds", result.seeds), f("axes", result.axes);
  f("requirements", result.requirements), f("points", result.points);
  f("asWritten", result.as_written, AddedLater());
}

namespace explore {

void packed_fields(Is<Goal> auto& goal, auto&& f) {
  f("check", goal.check), f("harm", goal.harm, AddedLater());
}
void packed_fields(Is<Shape> auto& shape, auto&& f) {
  packed_fields(shape.goal, f), f("causes", shape.causes);
}
void packed_fields(Is<SetApart> auto& apart, auto&& f) {
  f("runs", apart.runs), f("byChance", apart.by_chance);
}
void packed_fields(Is<FaultCounts> auto& counts, auto&& f) {
  f("runs", counts.runs), f("touched", counts.effective);
}
void packed_fields(Is<KindTried> auto& kind, auto&& f) {
  f("possible", kind.possible), f("labels", kind.labels);
}

void packed_fields(Is<Example> auto& example, auto&& f) {
  f("shape", example.shape), f("seed", example.seed), f("faults", example.faults);
  f("violation", example.violation), f("scenario", example.scenario), f("harm", example.harm, AddedLater());
}

void packed_fields(Is<Finding> auto& finding, auto&& f) {
  f("runs", finding.runs), f("run", finding.run), f("faultsNeeded", finding.faults_needed);
  f("example", finding.example);
}

void packed_fields(Is<ExploreResult> auto& result, auto&& f) {
  f("scenario", result.scenario), f("policy", result.policy), f("seed", result.seed),
      f("match", result.match);
  f("runs", result.runs), f("hits", result.hits), f("tried", result.tried), f("shapes", result.shapes);
  f("depth", result.depth, AddedLater()), f("timeToAct", result.time_to_act, AddedLater());
  f("unaskedRuns", result.unasked_runs, AddedLater()), f("outOfReach", result.out_of_reach, AddedLater());
  f("candidate", result.candidate, AddedLater()), f("baseline", result.baseline, AddedLater());
  f("clusters", result.clusters, AddedLater()), f("setApart", result.set_apart, AddedLater());
}

}  // namespace explore

namespace reports {

template <class Result>
std::string shard_text(const ShardLabel& label, const Result& result) {
  return write_shard(label, pack(result));
}

template <class Result>
Result merged(const std::vector<ShardFile>& shards) {
  std::optional<Result> whole;
  for (const ShardFile& shard : shards) {
    try {
      auto part = unpack<Result>(*shard.result);
      check_part(part);
      if (whole) {
        whole->absorb(part);
        check_part(*whole);
      } else {
        whole = std::move(part);
      }
      // Only all the shards together have an example of every finding; this throws if they do not.
      if constexpr (Is<Result, explore::ExploreResult>) {
        if (&shard == &shards.back()) whole->findings();
      }
    } catch (const std::exception& error) {
      throw InputError({shard.name}, fmt::format("this shard's result cannot be read: {}", error.what()),
                       "Merge it with the scalerace that wrote it.");
    }
  }
  return std::move(whole).value();
}

template std::string shard_text(const ShardLabel&, const CompareResult&);
template std::string shard_text(const ShardLabel&, const TestResult&);
template std::string shard_text(const ShardLabel&, const SweepResult&);
template std::string shard_text(const ShardLabel&, const explore::ExploreResult&);
template explore::ExploreResult merged(const std::vector<ShardFile>&);
template CompareResult merged(const std::vector<ShardFile>&);
template TestResult merged(const std::vector<ShardFile>&);
template SweepResult merged(const std::vector<ShardFile>&);

}  // namespace reports
}  // namespace scalerace
