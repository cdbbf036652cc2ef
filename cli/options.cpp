#include "cli/options.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "input/limits.h"
#include "input/suggest.h"
#include "input/text.h"

namespace scalerace::cli {
namespace {

constexpr int kMostJobs = 1024;
constexpr int kMostShards = 100'000;

int64_t whole_number(const std::string& option, std::string_view text, int64_t least, int64_t greatest) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc() && end == text.data() + text.size() && number >= least && number <= greatest) {
    return number;
  }
  throw InputError({option},
                   fmt::format("{} is not a whole number from {} to {}", backticked(text), least, greatest),
                   "Give one within these limits.");
}

}  // namespace

std::optional<Seeds> Arguments::seeds() const {
  if (!seed && !seed_count) return std::nullopt;
  return Seeds{seed.value_or(1), seed_count.value_or(1)};
}

const LoadRequest& Arguments::input() const {
  if (load.scenario || !load.manifests.empty()) return load;
  throw InputError(
      {}, "there is nothing to run",
      "Name a scenario file, an example (`scalerace examples` lists them), or manifests with -f.");
}

std::vector<LoadRequest> Arguments::inputs(const std::vector<std::string>& scenarios) const {
  if (scenarios.empty()) return {input()};
  if (std::ranges::count(scenarios, "-") + std::ranges::count(load.manifests, "-") * std::ssize(scenarios) >
      1) {
    throw InputError({}, "standard input can be read only once", "Save it to a file, and name that.");
  }
  std::vector<LoadRequest> requests(scenarios.size(), load);
  for (size_t index = 0; index < scenarios.size(); ++index) requests[index].scenario = scenarios[index];
  return requests;
}

NamedPolicy Arguments::only_policy(const Scenario& scenario) const {
  NamedPolicy policy = policies.for_scenario(scenario);
  policies.require_used();
  return policy;
}

Option text_option(std::string name, std::string value, std::string help,
                   std::optional<std::string>& target) {
  return {std::move(name), std::move(value), std::move(help),
          [&target](const std::string& text) { target = text; }};
}

Option list_option(std::string name, std::string value, std::string help, std::vector<std::string>& target) {
  return {std::move(name), std::move(value), std::move(help),
          [&target](const std::string& text) { target.push_back(text); }, true};
}

Option flag_option(std::string name, std::string help, bool& target) {
  return {std::move(name), "", std::move(help), [&target](const std::string&) { target = true; }};
}

Option count_option(const std::string& name, std::string help, int least, int greatest,
                    const std::function<void(int)>& set) {
  return {name, "N", std::move(help),
          [=](const std::string& text) { set(static_cast<int>(whole_number(name, text, least, greatest))); }};
}

Option required(Option option) {
  option.required = true;
  return option;
}

Option scenario_option(Arguments& given) {
  return text_option("SCENARIO", "", "A file, - for standard input, or the name of an example",
                     given.load.scenario);
}

Option manifests_option(Arguments& given) {
  return list_option("-f,--filename", "MANIFEST",
                     "Manifests or Terraform JSON: a file, a folder or -; may repeat", given.load.manifests);
}

Option set_option(Arguments& given) {
  return {"--set", "PATH=VALUE", "Change a field of the scenario, such as nodeGroups.z3.min=1; may repeat",
          [&given](const std::string& text) { given.load.overrides.push_back(parse_override(text)); }, true};
}

Option policy_option(Arguments& given) {
  return text_option("--policy", "P",
                     "The policy, such as naive, a+b or exec:COMMAND (default: the scenario's)",
                     given.policies.policy);
}

Option candidate_option(Arguments& given) {
  return text_option("--candidate", "P", "What the policy named candidate stands for, such as exec:COMMAND",
                     given.policies.candidate);
}

Option seed_option(Arguments& given) {
  return {"--seed", "N", "Use this seed; with --seeds, begin at it", [&given](const std::string& text) {
            given.seed =
                static_cast<uint64_t>(whole_number("--seed", text, 0, std::numeric_limits<int64_t>::max()));
          }};
}

Option seeds_option(Arguments& given, const std::string& by_default) {
  return count_option("--seeds", "Run seeds 1 to N (default: " + by_default + ")", 1, limits::kSeeds,
                      [&given](int count) { given.seed_count = count; });
}

Option format_option(Arguments& given, bool with_csv) {
  std::vector<std::string> choices{"text", "json", "markdown"};
  if (with_csv) choices.emplace_back("csv");
  return {.name = "--format",
          .value = "FORMAT",
          .help = fmt::format("One of {} (default: text)", fmt::join(choices, ", ")),
          .take = [&given](const std::string& text) { given.format = parse_enum<Format>(text).value(); },
          .choices = choices};
}

Option html_option(Arguments& given) {
  return text_option("--html", "FILE", "Also write the report as a self-contained page", given.html);
}

Option junit_option(Arguments& given) {
  return text_option("--junit", "FILE", "Also write the cases as JUnit XML", given.junit);
}

Option findings_option(Arguments& given) {
  return text_option("--out", "DIR",
                     fmt::format("Where to write the findings (default: {})", kFindingsFolder), given.out);
}

Option jobs_option(Arguments& given) {
  return count_option("--jobs", "Threads to use (default: all cores)", 1, kMostJobs,
                      [&given](int jobs) { given.jobs = jobs; });
}

Option shard_option(Arguments& given) {
  return {"--shard", "I/N", "Do part I (from 0) of N, and print it as JSON for merge",
          [&given](const std::string& text) {
            const size_t slash = text.find('/');
            if (slash == std::string::npos) {
              throw InputError({"--shard"}, backticked(text) + " is not I/N",
                               "Write 0/4 for the first of four.");
            }
            const int64_t count = whole_number("--shard's N", text.substr(slash + 1), 1, kMostShards);
            const int64_t index = whole_number("--shard's I", text.substr(0, slash), 0, count - 1);
            given.shard = Shard{static_cast<size_t>(index), static_cast<size_t>(count)};
          }};
}

}  // namespace scalerace::cli
