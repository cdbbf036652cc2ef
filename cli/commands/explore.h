#pragma once

#include <optional>
#include <string>

#include "analysis/explore/result.h"
#include "cli/options.h"

// What `explore` shares with `merge`.
namespace scalerace::cli {

Option out_option(std::optional<std::string>& folder);

// Writes the findings into the folder of --out, prints the report and gives the exit code.
Exit report_search(explore::ExploreResult result, const std::optional<std::string>& out, Format format);

}  // namespace scalerace::cli
