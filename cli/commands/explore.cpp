#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>

#include "analysis/explore/random_cluster.h"
#include "analysis/explore/search.h"
#include "cli/report.h"
#include "input/suggest.h"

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

struct ExploreOptions {
  explore::ExploreRequest request;
  std::optional<std::string> baseline;
  std::optional<std::string> provider;
};

void refuse_conflicts(const ExploreOptions& options, bool generated) {
  if (options.request.match && options.baseline)
    throw InputError({"--baseline"}, "--match looks for a fit, which has no baseline",
                     "Give one of the two.");
  if (options.request.match && generated)
    throw InputError({"--match"}, "there is no scenario with `observed` series to match", "Name one.");
  if (options.provider && !generated) {
    throw InputError({"--provider"}, "it chooses among generated clusters, but a cluster was given",
                     "Use --set nodeGroups.NAME.provider=PROVIDER.");
  }
}

// The options that decide which clusters are generated, and what runs on them.
std::vector<std::string> command_line_of(const Arguments& given, const ExploreOptions& options,
                                         const std::string& policy) {
  const explore::ExploreRequest& request = options.request;
  std::vector<std::string_view> kinds;
  for (const EventKind kind : request.kinds) kinds.push_back(name_of(kind));
  ScenarioSummary words{.arguments = {"scalerace", "explore", "--policy", policy, "--seed",
                                      std::to_string(request.seed), "--runs", std::to_string(request.runs),
                                      "--faults", fmt::format("{}", fmt::join(kinds, ","))}};
  if (request.baseline) words.arguments.insert(words.arguments.end(), {"--baseline", request.baseline->name});
  if (options.provider) words.arguments.insert(words.arguments.end(), {"--provider", *options.provider});
  words.add_overrides(given.load.overrides);
  return words.arguments;
}

Exit run_explore(const Arguments& given, ExploreOptions& options) {
  const bool generated = !given.load.scenario && given.load.manifests.empty();
  refuse_conflicts(options, generated);
  const explore::Generated clusters{options.provider.value_or(""), given.load.overrides};
  const Subject subject = generated ? clusters.draw(Random(1)) : Subject(given.load);
  const NamedPolicy policy = given.policies.for_scenario(subject.scenario());
  explore::ExploreRequest& request = options.request;
  request.candidate = given.policies.used->candidate;
  if (options.baseline) request.baseline = given.policies.typed(*options.baseline, "--baseline");
  given.policies.require_used();
  if (request.baseline && request.baseline->name == policy.name) {
    throw InputError({"--baseline"},
                     fmt::format("the policy is {} too, so nothing could be found", backticked(policy.name)),
                     "Name the policy to judge with --policy.");
  }
  request.seed = given.seed.value_or(subject.scenario().seed);
  request.command_line = command_line_of(given, options, policy.name);
  const explore::Search search =
      generated ? explore::Search(clusters, policy, request) : explore::Search(subject, policy, request);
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
  job.add(result.baseline);
  job.add(generated ? "generated " + clusters.provider : "");
  return print_shard("explore", *given.shard, job, result);
}

}  // namespace

Command make_explore(Arguments& given) {
  const auto options = std::make_shared<ExploreOptions>();
  const std::shared_ptr<explore::ExploreRequest> request(options, &options->request);
  const Option provider{
      "--provider", "NAME", "Without a scenario: generate only `mcm` or only `aws-asg` groups",
      [options](const std::string& text) { options->provider = explore::parse_provider(text); }};
  const Option faults{
      "--faults", "KIND,...", "Only these kinds of fault, such as api-fault,restart (default: all)",
      [request](const std::string& text) { request->kinds = explore::parse_fault_kinds(text); }};
  return {"explore",
          "Search faults, timings and clusters, and write each finding as a small scenario",
          {"scalerace explore healthy.yaml --policy naive --runs 5000 --out findings",
           "scalerace explore --policy intent-ledger --baseline stock",
           "scalerace explore incident.yaml --match"},
          {scenario_option(given),
           count_option("--runs", fmt::format("How many runs to try (default: {})", explore::kDefaultRuns), 1,
                        explore::kMostRuns, [request](int runs) { request->runs = runs; }),
           faults, provider,
           text_option("--baseline", "P",
                       "Report only what is worse than under this policy, also without a violation",
                       options->baseline),
           flag_option("--match", "Look for runs that fit `observed`, not for violations", request->match),
           findings_option(given), manifests_option(given), set_option(given), policy_option(given),
           candidate_option(given), seed_option(given), format_option(given), jobs_option(given),
           shard_option(given)},
          [&given, options] { return run_explore(given, *options); }};
}

}  // namespace scalerace::cli
