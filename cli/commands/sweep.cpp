#include "cli/report.h"

namespace scalerace::cli {
namespace {

Exit run_sweep(const Arguments& given, SweepRequest& request) {
  request.load = given.input();
  request.policies = given.policies;
  request.seeds = given.seeds();
  const ScenarioSource source(request.load);
  Reporter reporter(given);
  const SweepResult result = sweep(source, request, batch_execution(given));
  if (!given.shard) return reporter.report(result);

  reports::JobId job = begin_job(request.policies);
  job.add(source.scenario(result.overrides(0)), result.seeds);
  job.add(result.points.front().policy);
  if (given.policies.candidate) job.add(*given.policies.candidate);
  for (const Axis& axis : result.axes) {
    for (const std::string& value : axis.values) job.add(axis.path + "=" + value);
  }
  for (const SweepRequirement& requirement : result.requirements) job.add(requirement.text);
  return print_shard("sweep", *given.shard, job, result);
}

}  // namespace

Command make_sweep(Arguments& given) {
  const auto request = std::make_shared<SweepRequest>();
  const Option vary{"--vary", "PATH=A,B,...", "A setting and its values; several make a grid",
                    [request](const std::string& text) { request->axes.push_back(parse_axis(text)); }, true};
  const Option require{
      "--require", "'METRIC OP VALUE'", "What a setting must meet on every seed; may repeat",
      [request](const std::string& text) { request->requirements.push_back(parse_sweep_requirement(text)); },
      true};
  return {"sweep",
          "Try a grid of settings, and name the cheapest that meets the requirements",
          {"scalerace sweep week.yaml --vary autoscaler.flags.scale-down-unneeded-time=2m,10m,30m "
           "--require 'pendingP99 < 2m'"},
          {scenario_option(given), required(vary), require, manifests_option(given), set_option(given),
           policy_option(given), candidate_option(given), seed_option(given),
           seeds_option(given, "10, from the scenario's seed on"), format_option(given, true),
           html_option(given), jobs_option(given), shard_option(given)},
          [&given, request] { return run_sweep(given, *request); }};
}

}  // namespace scalerace::cli
