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
    warn("a drill has its own duration; --set duration holds only for a scenario that you name");
  }
  if (given.paths.empty() && request.without_drills)
    throw InputError({"--no-drills"}, "nothing would be run", "Name a scenario, or leave the option out.");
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
  request.rules.seeds = given.seeds();
  if (!given.out) return;
  request.rules.save = [&given](const Scenario& drill, const std::string& side) {
    return save_scenario(std::filesystem::path(*given.out) / fmt::format("{}-{}.yaml", drill.name, side),
                         to_yaml(to_value(drill, Detail::kCompact)));
  };
}

void parse_accepted(const std::string& text, std::set<std::string>& accepted) {
  const Override finding = parse_override(text, "--accept");
  if (!parse_enum<drill::Harm>(finding.path)) {
    throw InputError(finding.where, backticked(finding.path) + " is no kind of finding",
                     suggest_name(finding.path, enum_names(drill::Harm())));
  }
  accepted.insert(text);
}

Exit run_diff(const Arguments& given, DiffRequest& request,
              const std::optional<std::string>& annotations_path) {
  complete_request(given, request);
  std::optional<OutputFile> annotations = open_output(annotations_path, {"--annotations", {".txt"}});
  const std::optional<DiffResult> result = diff(request, batch_execution(given));
  if (!result) return Exit::kInterrupted;
  print_result(*result, given.format, reports::basis_of(*result).warnings);
  if (annotations) annotations->commit(reports::github_annotations(*result));
  if (const std::vector<const SettingChange*> unjudged = result->unjudged(); !unjudged.empty()) {
    const SettingChange& first = *unjudged.front();
    throw InputError(first.line.where,
                     fmt::format("the change to {} cannot be judged: {}", backticked(first.path), first.why),
                     fmt::format("Review it yourself, and then accept it with --set '{}'",
                                 result->accept_unjudged_setting()));
  }
  return result->worse() ? Exit::kFound : Exit::kClean;
}

}  // namespace

Command make_diff(Arguments& given) {
  const auto request = std::make_shared<DiffRequest>();
  const auto annotations = std::make_shared<std::optional<std::string>>();
  const Option allow{"--allow", "METRIC=+N%",
                     "How far a median may rise, in per cent or as +N; may repeat. The cost may by 10%",
                     [request](const std::string& text) { parse_allowance(text, request->rules.allowances); },
                     true};
  const Option accept{"--accept", "KIND=NAME", "A finding that is intended, such as down=web; may repeat",
                      [request](const std::string& text) { parse_accepted(text, request->rules.accepted); },
                      true};
  const Option plan{"--plan", "FILE", "A Terraform plan as JSON, whose two sides are the base and the head",
                    [request](const std::string& path) { request->plan = path; }};
  Option common = manifests_option(given);
  common.help = "Manifests that both sides share; may repeat";
  return {
      "diff",
      "Find what a change to your manifests makes worse",
      {"scalerace diff --base main/deploy --head deploy --format markdown",
       "scalerace diff --plan plan.json -f deploy",
       "scalerace diff --base main/deploy --head deploy black-friday.yaml --allow cost=+25%"},
      {list_option("SCENARIO", "", "Files or folders of your own, to run beside the drills", given.paths),
       list_option("--base", "PATH", "The manifests before the change; may repeat", request->base),
       list_option("--head", "PATH", "The manifests after it; may repeat", request->head), plan, allow,
       accept, flag_option("--no-drills", "Run only the scenarios that you name", request->without_drills),
       common, set_option(given), policy_option(given), candidate_option(given), seed_option(given),
       seeds_option(given, "10 for a scenario, and up to 7 for a drill"), format_option(given),
       text_option("--annotations", "FILE", "Write GitHub Actions' annotations for the changed lines there",
                   *annotations),
       text_option("--out", "DIR", "Save the drills there, as scenarios", given.out), jobs_option(given)},
      [&given, request, annotations] { return run_diff(given, *request, *annotations); }};
}

}  // namespace scalerace::cli
