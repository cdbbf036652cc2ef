#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "analysis/find_scenarios.h"
#include "cli/report.h"
#include "input/suggest.h"
#include "scenarios/format/writer.h"

namespace scalerace::cli {
namespace {

void require_files(const std::string& option, const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    std::error_code unreachable;
    if (path == "-" || std::filesystem::exists(path, unreachable) || unreachable) continue;
    throw InputError({option}, "there is no file or folder " + backticked(path),
                     "Name manifests on disk. For a git revision, check it out first: "
                     "`git worktree add ../base main`.");
  }
}

void complete_sides(DiffRequest& request) {
  if (request.base.empty() != request.head.empty() || (request.base.empty() && request.plan.empty())) {
    throw InputError({}, fmt::format("{} is required", request.base.empty() ? "--base" : "--head"),
                     "Give --base and --head, or a Terraform plan with --plan.");
  }
  require_files("--base", request.base);
  require_files("--head", request.head);
  if (!request.plan.empty()) {
    for (std::vector<std::string>* side : {&request.base, &request.head})
      side->insert(side->begin(), request.plan);
  } else if (request.base == request.head) {
    warn("--base and --head name the same files, so nothing can differ");
  }
}

void complete_request(const Arguments& given, DiffRequest& request) {
  complete_sides(request);
  if (given.paths.empty() && std::ranges::count(given.load.overrides, "duration", &Override::path) > 0) {
    warn("a probe has its own duration; --set duration holds only for a scenario that you name");
  }
  for (std::vector<std::string>* side : {&request.base, &request.head}) {
    side->insert(side->end(), given.load.manifests.begin(), given.load.manifests.end());
  }
  // Each side reads the scenarios, and the shared manifests, for itself.
  const auto from_input = [](const std::vector<std::string>& paths) {
    return std::ranges::count(paths, "-");
  };
  if (from_input(request.base) + from_input(request.head) + 2 * from_input(given.paths) > 1) {
    throw InputError({}, "standard input can be read only once, as --base or as --head",
                     "Save it to a file, and name that.");
  }
  request.scenarios = find_scenarios(given.paths).scenarios;
  request.overrides = given.load.overrides;
  request.policies = given.policies;
  request.seeds = given.seeds();
  if (!given.out) return;
  request.save_probe = [&given](const Scenario& probe, const std::string& side) {
    return save_scenario(std::filesystem::path(*given.out) / fmt::format("{}-{}.yaml", probe.name, side),
                         to_yaml(to_value(probe, Detail::kCompact)));
  };
}

Exit run_diff(const Arguments& given, DiffRequest& request) {
  complete_request(given, request);
  const std::optional<DiffResult> result = diff(request, batch_execution(given));
  if (!result) return Exit::kInterrupted;
  print_result(*result, given.format, reports::basis_of(*result).warnings);
  if (result->tested_nothing()) {
    throw InputError({}, "settings changed, but none was exercised, so a pass would prove nothing",
                     fmt::format("Name a scenario in which they matter and that does not override them, or "
                                 "accept them untested with --set '{}'",
                                 result->accept_untested_setting()));
  }
  return result->worse() ? Exit::kFound : Exit::kClean;
}

}  // namespace

Command make_diff(Arguments& given) {
  const auto request = std::make_shared<DiffRequest>();
  const Option allow{
      "--allow", "METRIC=+N%", "How far a median may rise, in per cent (default: 10) or as +N; may repeat",
      [request](const std::string& text) { parse_allowance(text, request->allowances); }, true};
  const Option plan{"--plan", "FILE", "A Terraform plan as JSON, whose two sides are the base and the head",
                    [request](const std::string& path) { request->plan = path; }};
  Option common = manifests_option(given);
  common.help = "Manifests that both sides share; may repeat";
  return {
      "diff",
      "Find what a change to your manifests makes worse",
      {"scalerace diff --base main/deploy --head deploy --format markdown",
       "scalerace diff --plan plan.json -f deploy",
       "scalerace diff --base main/deploy --head deploy black-friday.yaml --allow nodeHours=+25%"},
      {list_option("SCENARIO", "", "Files or folders; without any, probes sized from the base", given.paths),
       list_option("--base", "PATH", "The manifests before the change; may repeat", request->base),
       list_option("--head", "PATH", "The manifests after it; may repeat", request->head), plan, allow,
       common, set_option(given), policy_option(given), candidate_option(given), seed_option(given),
       seeds_option(given, "10"), format_option(given),
       text_option("--out", "DIR", "Save the probes there, as scenarios", given.out), jobs_option(given)},
      [&given, request] { return run_diff(given, *request); }};
}

}  // namespace scalerace::cli
