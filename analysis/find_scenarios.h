#pragma once

#include <string>
#include <vector>

namespace scalerace {

struct FoundScenarios {
  std::vector<std::string> scenarios;  // each can be a LoadRequest's
  std::vector<std::string> skipped;    // YAML and JSON files in the folders that are something else
};

// Replaces each folder by the scenario files in and below it, in order of name. A file that might be a
// broken scenario counts as one, so that loading it says what is wrong.
FoundScenarios find_scenarios(const std::vector<std::string>& paths);

}  // namespace scalerace
