#include <fmt/format.h>

#include "cli/commands/explore.h"
#include "cli/report.h"
#include "input/input_file.h"
#include "input/limits.h"
#include "input/suggest.h"

namespace scalerace::cli {
namespace {

class MergeCommand : public Command {
 public:
  Usage usage() override {
    return {"merge",
            "Make one report from the shards of a job",
            {"scalerace merge shard-*.json",
             "scalerace merge shard-*.json --junit results.xml --format markdown"},
            {required(list_option("FILE", "", "What each --shard I/N printed, in any order", files_)),
             format_option(output_.format, true), html_option(output_.html), junit_option(output_),
             out_option(out_)}};
  }

  Exit run() override {
    for (const std::string& file : files_) {
      shards_.push_back(reports::read_shard(read_text_file(file, limits::kShardBytes), display_name(file)));
    }
    reports::require_whole_job(shards_);
    const std::string& command = shards_.front().label.command;
    refuse_unless(command == "test" || !output_.junit, "--junit");
    refuse_unless(command == "explore" || !out_, "--out");
    refuse_unless(command == "sweep" || output_.format != Format::kCsv, "--format csv");
    refuse_unless(command == "sweep" || command == "compare" || !output_.html, "--html");

    Reporter reporter(output_);
    if (command == "compare") return report_comparison(reporter);
    if (command == "explore")
      return report_search(reports::merged<explore::ExploreResult>(shards_), out_, output_.format);
    if (command == "test") return reporter.report(reports::merged<TestResult>(shards_));
    if (command == "sweep") return reporter.report(reports::merged<SweepResult>(shards_));
    throw InputError({shards_.front().name}, "this scalerace cannot merge shards of " + backticked(command),
                     "Merge them with the scalerace that wrote them.");
  }

 private:
  void refuse_unless(bool allowed, const std::string& option) const {
    if (allowed) return;
    throw InputError({option},
                     fmt::format("these are shards of {}, which has no such output",
                                 backticked(shards_.front().label.command)),
                     "Leave it out.");
  }

  Exit report_comparison(Reporter& reporter) const {
    const auto result = reports::merged<CompareResult>(shards_);
    std::vector<Contest> contests;
    std::vector<NamedPolicy> policies;
    if (output_.html) {
      const std::string& file = shards_.front().name;
      for (const ScenarioComparison& comparison : result.scenarios) {
        contests.push_back(
            {Subject(ScenarioSource::from_text(comparison.source, file), {}), comparison.seeds});
      }
      for (const PolicyOutcome& outcome : result.scenarios.at(0).policies) {
        policies.push_back(policies_.from_file(outcome.policy, {file}));
      }
    }
    return reporter.report(result, contests, policies);
  }

  std::vector<std::string> files_;
  OutputChoice output_;
  std::optional<std::string> out_;
  std::vector<reports::ShardFile> shards_;
};

}  // namespace

std::unique_ptr<Command> make_merge() { return std::make_unique<MergeCommand>(); }

}  // namespace scalerace::cli
