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

class DiffCommand : public Command {
 public:
  Usage usage() override {
    const Option allow{"--allow", "METRIC=+N%",
                       "How far a median may rise, in per cent (default: 10) or as +N; may repeat",
                       [this](const std::string& text) { parse_allowance(text, request_.allowances); }, true};
    Option common = manifests_option(load_);
    common.help = "Manifests that both sides share; may repeat";
    return {"diff",
            "Find what a change to your manifests makes worse",
            {"scalerace diff --base main/deploy --head deploy --format markdown",
             "scalerace diff --base main/deploy --head deploy black-friday.yaml --allow nodeHours=+25%"},
            {list_option("SCENARIO", "", "Files or folders; without any, probes sized from the base", paths_),
             required(
                 list_option("--base", "PATH", "The manifests before the change; may repeat", request_.base)),
             required(list_option("--head", "PATH", "The manifests after it; may repeat", request_.head)),
             allow, common, set_option(load_), policy_option(policies_), candidate_option(policies_),
             seed_option(seeds_), seeds_option(seeds_, "10"), format_option(format_),
             text_option("--out", "DIR", "Save the probes there, as scenarios", out_), jobs_option(jobs_)}};
  }

  Exit run() override {
    request_.policies = policies_;
    complete_request();
    const std::optional<DiffResult> result = diff(request_, batch_execution(jobs_));
    if (!result) return Exit::kInterrupted;
    print_result(*result, format_, reports::basis_of(*result).warnings);
    if (result->tested_nothing()) {
      throw InputError({}, "settings changed, but none was exercised, so a pass would prove nothing",
                       fmt::format("Name a scenario in which they matter and that does not override them, or "
                                   "accept them untested with --set '{}'",
                                   result->leave_untested()));
    }
    return result->worse() ? Exit::kFound : Exit::kClean;
  }

 private:
  void complete_request() {
    require_files("--base", request_.base);
    require_files("--head", request_.head);
    if (request_.base == request_.head) warn("--base and --head name the same files, so nothing can differ");
    if (paths_.empty() && std::ranges::count(load_.overrides, "duration", &Override::path) > 0) {
      warn("a probe has its own duration; --set duration holds only for a scenario that you name");
    }
    for (std::vector<std::string>* side : {&request_.base, &request_.head}) {
      side->insert(side->end(), load_.manifests.begin(), load_.manifests.end());
    }
    // Each side reads the scenarios, and the shared manifests, for itself.
    const auto from_input = [](const std::vector<std::string>& paths) {
      return std::ranges::count(paths, "-");
    };
    if (from_input(request_.base) + from_input(request_.head) + 2 * from_input(paths_) > 1) {
      throw InputError({}, "standard input can be read only once, as --base or as --head",
                       "Save it to a file, and name that.");
    }
    request_.scenarios = find_scenarios(paths_).scenarios;
    request_.overrides = load_.overrides;
    request_.seeds = seeds_.seeds();
    if (!out_) return;
    request_.save_probe = [this](const Scenario& probe, const std::string& side) {
      return save_scenario(std::filesystem::path(*out_) / fmt::format("{}-{}.yaml", probe.name, side),
                           to_yaml(to_value(probe, Detail::kCompact)));
    };
  }

  DiffRequest request_;
  std::vector<std::string> paths_;
  LoadRequest load_;
  SeedChoice seeds_;
  Format format_ = Format::kText;
  std::optional<std::string> out_;
  std::optional<int> jobs_;
};

}  // namespace

std::unique_ptr<Command> make_diff() { return std::make_unique<DiffCommand>(); }

}  // namespace scalerace::cli
