#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>

#include "analysis/explore/search.h"
#include "cli/report.h"

namespace scalerace::cli {
namespace {

[[noreturn]] void refuse_folder(const std::string& folder, const std::string& why) {
  throw InputError({folder}, "findings cannot be written here: " + why,
                   "Give --out a folder that you may write to.");
}

// So that a bad path costs no search. The folder itself is made only for a finding.
void require_writable(const std::string& folder) {
  std::error_code unknown;
  std::filesystem::path nearest = std::filesystem::absolute(folder, unknown);
  while (!exists(nearest, unknown) && nearest.has_relative_path()) nearest = nearest.parent_path();
  if (!is_directory(nearest, unknown)) refuse_folder(folder, "it is not a folder");
  if (access(nearest.c_str(), W_OK) != 0) refuse_folder(folder, std::generic_category().message(errno));
}

Exit run_explore(const Arguments& given, explore::ExploreRequest& request) {
  const Subject subject(given.input());
  const NamedPolicy policy = given.only_policy(subject.scenario());
  request.seed = given.seed.value_or(subject.scenario().seed);
  const explore::Search search(subject, policy, request);
  Reporter reporter(given);
  if (!given.shard) require_writable(given.out.value_or(kFindingsFolder));
  if (given.shard && given.out)
    tell("note: a shard carries its findings in its JSON; `merge --out` writes them");

  explore::ExploreResult result = search.run(batch_execution(given));
  if (!given.shard) return reporter.report(std::move(result));

  reports::JobId job = begin_job(given.policies);
  job.add(subject.scenario(), {request.seed, request.runs});
  job.add(policy.name);
  job.add(request.match ? "match" : "violate");
  for (const EventKind kind : request.kinds) job.add(name_of(kind));
  return print_shard("explore", *given.shard, job, result);
}

}  // namespace

Command make_explore(Arguments& given) {
  const auto request = std::make_shared<explore::ExploreRequest>();
  const Option faults{
      "--faults", "KIND,...", "Only these kinds of fault, such as api-fault,restart (default: all)",
      [request](const std::string& text) { request->kinds = explore::parse_fault_kinds(text); }};
  return {"explore",
          "Search faults and timings, and write each finding as a small scenario",
          {"scalerace explore healthy.yaml --policy naive --runs 5000 --out findings",
           "scalerace explore incident.yaml --match"},
          {scenario_option(given),
           count_option("--runs", fmt::format("How many runs to try (default: {})", explore::kDefaultRuns), 1,
                        explore::kMostRuns, [request](int runs) { request->runs = runs; }),
           faults,
           flag_option("--match", "Look for runs that fit `observed`, not for violations", request->match),
           findings_option(given), manifests_option(given), set_option(given), policy_option(given),
           candidate_option(given), seed_option(given), format_option(given), jobs_option(given),
           shard_option(given)},
          [&given, request] { return run_explore(given, *request); }};
}

}  // namespace scalerace::cli
