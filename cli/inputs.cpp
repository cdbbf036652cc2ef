#include "cli/inputs.h"

#include <algorithm>

#include "input/input_error.h"

namespace scalerace::cli {

const LoadRequest& require_input(const LoadRequest& load) {
  if (load.scenario || !load.manifests.empty()) return load;
  throw InputError(
      {}, "there is nothing to run",
      "Name a scenario file, an example (`scalerace examples` lists them), or manifests with -f.");
}

std::vector<LoadRequest> each_scenario(const LoadRequest& load, const std::vector<std::string>& scenarios) {
  if (scenarios.empty()) return {require_input(load)};
  if (std::ranges::count(scenarios, "-") + std::ranges::count(load.manifests, "-") * std::ssize(scenarios) >
      1) {
    throw InputError({}, "standard input can be read only once", "Save it to a file, and name that.");
  }
  std::vector<LoadRequest> requests(scenarios.size(), load);
  for (size_t index = 0; index < scenarios.size(); ++index) requests[index].scenario = scenarios[index];
  return requests;
}

}  // namespace scalerace::cli
