#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "import/load.h"
#include "running/parallel.h"
#include "running/policy_choice.h"
#include "running/tally.h"

// The options that commands share. Each function makes one that writes into its argument.
namespace scalerace::cli {

enum class Format { kText, kJson, kMarkdown, kCsv };
constexpr auto enum_names(Format) { return std::array{"text", "json", "markdown", "csv"}; }

struct SeedChoice {
  std::optional<uint64_t> seed;  // --seed
  std::optional<int> count;      // --seeds

  // Empty if neither was given. With both, the seeds begin at `seed`.
  std::optional<Seeds> seeds() const;
};

Option text_option(std::string name, std::string value, std::string help, std::optional<std::string>& target);
Option list_option(std::string name, std::string value, std::string help, std::vector<std::string>& target);
Option flag_option(std::string name, std::string help, bool& target);
Option count_option(std::string name, std::string help, int least, int greatest, std::optional<int>& target);
Option required(Option option);

Option scenario_option(LoadRequest& load);   // SCENARIO
Option manifests_option(LoadRequest& load);  // -f
Option set_option(LoadRequest& load);
Option policy_option(PolicyChoice& choice);
Option candidate_option(PolicyChoice& choice);
Option seed_option(SeedChoice& choice);
Option seeds_option(SeedChoice& choice, const std::string& by_default);
Option format_option(Format& format, bool with_csv = false);
Option html_option(std::optional<std::string>& path);
Option jobs_option(std::optional<int>& jobs);
Option shard_option(std::optional<Shard>& shard);

}  // namespace scalerace::cli
