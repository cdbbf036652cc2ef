#include "cli/options.h"

#include <fmt/format.h>

#include <charconv>
#include <limits>

#include "input/limits.h"
#include "input/parse.h"
#include "input/suggest.h"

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

std::optional<Seeds> SeedChoice::seeds() const {
  if (!seed && !count) return std::nullopt;
  return Seeds{seed.value_or(1), count.value_or(1)};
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

Option count_option(std::string name, std::string help, int least, int greatest, std::optional<int>& target) {
  auto take = [=, &target](const std::string& text) {
    target = static_cast<int>(whole_number(name, text, least, greatest));
  };
  return {std::move(name), "N", std::move(help), std::move(take)};
}

Option required(Option option) {
  option.required = true;
  return option;
}

Option scenario_option(LoadRequest& load) {
  return text_option("SCENARIO", "", "A file, - for standard input, or the name of an example",
                     load.scenario);
}

Option manifests_option(LoadRequest& load) {
  return list_option("-f,--filename", "MANIFEST", "Kubernetes manifests: a file, a folder or -; may repeat",
                     load.manifests);
}

Option set_option(LoadRequest& load) {
  return {"--set", "PATH=VALUE", "Change a field of the scenario, such as nodeGroups.z3.min=1; may repeat",
          [&load](const std::string& text) { load.overrides.push_back(parse_override(text)); }, true};
}

Option policy_option(PolicyChoice& choice) {
  return text_option("--policy", "P",
                     "The policy, such as naive, a+b or exec:COMMAND (default: the scenario's)",
                     choice.policy);
}

Option candidate_option(PolicyChoice& choice) {
  return text_option("--candidate", "P", "What the policy named candidate stands for, such as exec:COMMAND",
                     choice.candidate);
}

Option seed_option(SeedChoice& choice) {
  return {"--seed", "N", "Use this seed; with --seeds, begin at it", [&choice](const std::string& text) {
            choice.seed =
                static_cast<uint64_t>(whole_number("--seed", text, 0, std::numeric_limits<int64_t>::max()));
          }};
}

Option seeds_option(SeedChoice& choice, const std::string& by_default) {
  return count_option("--seeds", "Run seeds 1 to N (default: " + by_default + ")", 1, limits::kSeeds,
                      choice.count);
}

Option format_option(Format& format, bool with_csv) {
  std::vector<std::string> choices{"text", "json", "markdown"};
  if (with_csv) choices.emplace_back("csv");
  return {.name = "--format",
          .value = "FORMAT",
          .help = fmt::format("One of {} (default: text)", fmt::join(choices, ", ")),
          .take = [&format](const std::string& text) { format = parse_enum<Format>(text).value(); },
          .choices = choices};
}

Option html_option(std::optional<std::string>& path) {
  return text_option("--html", "FILE", "Also write the report as a self-contained page", path);
}

Option jobs_option(std::optional<int>& jobs) {
  return count_option("--jobs", "Threads to use (default: all cores)", 1, kMostJobs, jobs);
}

Option shard_option(std::optional<Shard>& shard) {
  return {"--shard", "I/N", "Do part I (from 0) of N, and print it as JSON for merge",
          [&shard](const std::string& text) {
            const size_t slash = text.find('/');
            if (slash == std::string::npos) {
              throw InputError({"--shard"}, backticked(text) + " is not I/N",
                               "Write 0/4 for the first of four.");
            }
            const int64_t count = whole_number("--shard's N", text.substr(slash + 1), 1, kMostShards);
            const int64_t index = whole_number("--shard's I", text.substr(0, slash), 0, count - 1);
            shard = Shard{static_cast<size_t>(index), static_cast<size_t>(count)};
          }};
}

}  // namespace scalerace::cli
