#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "import/load.h"
#include "running/parallel.h"
#include "running/tally.h"

// The options that commands share. Each function makes one that writes into its argument.
namespace scalerace::cli {

enum class Format { kText, kJson, kMarkdown, kCsv };
constexpr auto enum_names(Format) { return std::array{"text", "json", "markdown", "csv"}; }

// What the command line gives, as far as several commands take it.
struct Arguments {
  LoadRequest load;
  std::vector<std::string> paths;   // the positional arguments, of a command that takes several
  std::optional<std::string> name;  // the one that names an example or a shell
  PolicyChoice policies;
  std::optional<uint64_t> seed;
  std::optional<int> seed_count;
  std::optional<int> jobs;
  std::optional<Shard> shard;
  Format format = Format::kText;
  std::optional<std::string> html;
  std::optional<std::string> junit;
  std::optional<std::string> out;

  // Empty if neither --seed nor --seeds was given. With both, the seeds begin at `seed`.
  std::optional<Seeds> seeds() const;
  // `load`. Throws unless it names a scenario or a manifest.
  const LoadRequest& input() const;
  // A request for each of the scenarios; without any, `input()`.
  std::vector<LoadRequest> inputs(const std::vector<std::string>& scenarios) const;
  // For a command that runs one scenario under one policy.
  NamedPolicy only_policy(const Scenario& scenario) const;
};

constexpr const char* kFindingsFolder = "findings";  // without --out

Option text_option(std::string name, std::string value, std::string help, std::optional<std::string>& target);
Option list_option(std::string name, std::string value, std::string help, std::vector<std::string>& target);
Option flag_option(std::string name, std::string help, bool& target);
Option count_option(const std::string& name, std::string help, int least, int greatest,
                    const std::function<void(int)>& set);
Option required(Option option);

Option scenario_option(Arguments& given);   // SCENARIO
Option manifests_option(Arguments& given);  // -f
Option set_option(Arguments& given);
Option policy_option(Arguments& given);
Option candidate_option(Arguments& given);
Option seed_option(Arguments& given);
Option seeds_option(Arguments& given, const std::string& by_default);
Option format_option(Arguments& given, bool with_csv = false);
Option html_option(Arguments& given);
Option junit_option(Arguments& given);
Option findings_option(Arguments& given);  // --out
Option jobs_option(Arguments& given);
Option shard_option(Arguments& given);

}  // namespace scalerace::cli
