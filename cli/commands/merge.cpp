#include <fmt/format.h>

#include "cli/report.h"
#include "input/input_file.h"
#include "input/limits.h"
#include "input/suggest.h"

namespace scalerace::cli {
namespace {

Exit report_comparison(const Arguments& given, const std::vector<reports::ShardFile>& shards,
                       Reporter& reporter) {
  const auto result = reports::merged<CompareResult>(shards);
  std::vector<CompareInput> inputs;
  std::vector<NamedPolicy> policies;
  if (given.html) {
    const std::string& file = shards.front().name;
    for (const ScenarioComparison& comparison : result.scenarios) {
      inputs.push_back({Subject(ScenarioSource::from_text(comparison.source, file), {}), comparison.seeds});
    }
    for (const PolicyOutcome& outcome : result.scenarios.at(0).policies) {
      policies.push_back(given.policies.from_file(outcome.policy, {file}));
    }
  }
  return reporter.report(result, inputs, policies);
}

Exit run_merge(const Arguments& given) {
  std::vector<reports::ShardFile> shards;
  for (const std::string& file : given.paths) {
    shards.push_back(reports::read_shard(read_text_file(file, limits::kShardBytes), display_name(file)));
  }
  reports::require_whole_job(shards);
  const std::string& command = shards.front().label.command;
  const auto refuse_unless = [&](bool allowed, const std::string& option) {
    if (allowed) return;
    throw InputError({option},
                     fmt::format("these are shards of {}, which has no such output", backticked(command)),
                     "Leave it out.");
  };
  refuse_unless(command == "test" || !given.junit, "--junit");
  refuse_unless(command == "explore" || !given.out, "--out");
  refuse_unless(command == "sweep" || given.format != Format::kCsv, "--format csv");
  refuse_unless(command == "sweep" || command == "compare" || !given.html, "--html");

  Reporter reporter(given);
  if (command == "compare") return report_comparison(given, shards, reporter);
  if (command == "explore") return reporter.report(reports::merged<explore::ExploreResult>(shards));
  if (command == "test") return reporter.report(reports::merged<TestResult>(shards));
  if (command == "sweep") return reporter.report(reports::merged<SweepResult>(shards));
  throw InputError({shards.front().name}, "this scalerace cannot merge shards of " + backticked(command),
                   "Merge them with the scalerace that wrote them.");
}

}  // namespace

Command make_merge(Arguments& given) {
  return {
      "merge",
      "Make one report from the shards of a job",
      {"scalerace merge shard-*.json", "scalerace merge shard-*.json --junit results.xml --format markdown"},
      {required(list_option("FILE", "", "What each --shard I/N printed, in any order", given.paths)),
       format_option(given, true), html_option(given), junit_option(given), findings_option(given)},
      [&given] { return run_merge(given); }};
}

}  // namespace scalerace::cli
