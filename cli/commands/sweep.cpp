#include "cli/inputs.h"
#include "cli/report.h"

namespace scalerace::cli {
namespace {

class SweepCommand : public Command {
 public:
  Usage usage() override {
    const Option vary{"--vary", "PATH=A,B,...", "A setting and its values; several make a grid",
                      [this](const std::string& text) { request_.axes.push_back(parse_axis(text)); }, true};
    const Option require{
        "--require", "'METRIC OP VALUE'", "What a setting must meet on every seed; may repeat",
        [this](const std::string& text) { request_.requirements.push_back(parse_sweep_requirement(text)); },
        true};
    return {"sweep",
            "Try a grid of settings, and name the cheapest that meets the requirements",
            {"scalerace sweep week.yaml --vary autoscaler.flags.scale-down-unneeded-time=2m,10m,30m "
             "--require 'pendingP99 < 2m'"},
            {scenario_option(request_.load), required(vary), require, manifests_option(request_.load),
             set_option(request_.load), policy_option(policies_), candidate_option(policies_),
             seed_option(seeds_), seeds_option(seeds_, "10, from the scenario's seed on"),
             format_option(output_.format, true), html_option(output_.html), jobs_option(jobs_),
             shard_option(output_.shard)}};
  }

  Exit run() override {
    request_.policies = policies_;
    request_.seeds = seeds_.seeds();
    const ScenarioSource source(require_input(request_.load));
    Reporter reporter(output_);
    const SweepResult result = sweep(source, request_, batch_execution(jobs_, output_.shard));
    if (!output_.shard) return reporter.report(result);

    reports::JobId job = begin_job(request_.policies);
    job.add(source.scenario(result.overrides(0)), result.seeds);
    job.add(result.points.front().policy);
    if (policies_.candidate) job.add(*policies_.candidate);
    for (const Axis& axis : result.axes) {
      for (const std::string& value : axis.values) job.add(axis.path + "=" + value);
    }
    for (const SweepRequirement& requirement : result.requirements) job.add(requirement.text);
    return print_shard("sweep", *output_.shard, job, result);
  }

 private:
  SweepRequest request_;
  SeedChoice seeds_;
  OutputChoice output_;
  std::optional<int> jobs_;
};

}  // namespace

std::unique_ptr<Command> make_sweep() { return std::make_unique<SweepCommand>(); }

}  // namespace scalerace::cli
