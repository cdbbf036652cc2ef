#include "cli/commands/explore.h"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>

#include "analysis/explore/search.h"
#include "cli/inputs.h"
#include "cli/report.h"
#include "reports/explore_report.h"

namespace scalerace::cli {
namespace {

constexpr const char* kFindingsFolder = "findings";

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

class ExploreCommand : public Command {
 public:
  Usage usage() override {
    const Option faults{
        "--faults", "KIND,...", "Only these kinds of fault, such as api-fault,restart (default: all)",
        [this](const std::string& text) { request_.kinds = explore::parse_fault_kinds(text); }};
    return {"explore",
            "Search faults and timings, and write each finding as a small scenario",
            {"scalerace explore healthy.yaml --policy naive --runs 5000 --out findings",
             "scalerace explore incident.yaml --match"},
            {scenario_option(load_),
             count_option("--runs", fmt::format("How many runs to try (default: {})", explore::kDefaultRuns),
                          1, explore::kMostRuns, runs_),
             faults,
             flag_option("--match", "Look for runs that fit `observed`, not for violations", request_.match),
             out_option(out_), manifests_option(load_), set_option(load_), policy_option(policies_),
             candidate_option(policies_), seed_option(seed_), format_option(output_.format),
             jobs_option(jobs_), shard_option(output_.shard)}};
  }

  Exit run() override {
    const Subject subject(require_input(load_));
    const NamedPolicy policy = policies_.for_scenario(subject.scenario());
    policies_.require_used();
    request_.seed = seed_.seed.value_or(subject.scenario().seed);
    request_.runs = runs_.value_or(explore::kDefaultRuns);
    const explore::Search search(subject, policy, request_);
    require_plain_shard(output_);
    if (!output_.shard) require_writable(out_.value_or(kFindingsFolder));
    if (output_.shard && out_)
      tell("note: a shard carries its findings in its JSON; `merge --out` writes them");

    explore::ExploreResult result = search.run(batch_execution(jobs_, output_.shard));
    if (!output_.shard) return report_search(std::move(result), out_, output_.format);

    reports::JobId job = begin_job(policies_);
    job.add(subject.scenario(), {request_.seed, request_.runs});
    job.add(policy.name);
    job.add(request_.match ? "match" : "violate");
    for (const EventKind kind : request_.kinds) job.add(name_of(kind));
    return print_shard("explore", *output_.shard, job, result);
  }

 private:
  LoadRequest load_;
  SeedChoice seed_;
  explore::ExploreRequest request_;
  std::optional<int> runs_;
  std::optional<std::string> out_;
  OutputChoice output_;
  std::optional<int> jobs_;
};

}  // namespace

Option out_option(std::optional<std::string>& folder) {
  return text_option("--out", "DIR",
                     fmt::format("Where to write the findings (default: {})", kFindingsFolder), folder);
}

Exit report_search(explore::ExploreResult result, const std::optional<std::string>& out, Format format) {
  const std::string folder = out.value_or(kFindingsFolder);
  reports::Exploration exploration(std::move(result), folder);
  for (reports::FiledFinding& finding : exploration.findings)
    finding.file = save_scenario(finding.file, reports::file_text(exploration.result, finding));
  print_result(exploration, format, exploration.result.scenario.warnings);
  if (!exploration.findings.empty()) return Exit::kFound;
  if (!interrupted()) explore::require_tested(exploration.result);
  return Exit::kClean;
}

std::unique_ptr<Command> make_explore() { return std::make_unique<ExploreCommand>(); }

}  // namespace scalerace::cli
