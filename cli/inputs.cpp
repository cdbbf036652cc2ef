#include "cli/inputs.h"

#include <algorithm>
#include <filesystem>

#include "scenarios/format/input_error.h"

namespace scalerace::cli {

const LoadRequest& require_input(const LoadRequest& load) {
  if (load.scenario || !load.manifests.empty()) return load;
  throw InputError(
      {}, "there is nothing to run",
      "Name a scenario file, an example (`scalerace examples` lists them), or manifests with -f.");
}

void protect_inputs(const std::vector<std::string>& inputs,
                    const std::vector<std::optional<std::string>>& outputs) {
  for (const std::optional<std::string>& output : outputs) {
    std::error_code missing;
    const auto is_output = [&](const std::string& input) {
      return std::filesystem::equivalent(input, *output, missing);
    };
    if (!output || !std::filesystem::is_regular_file(*output, missing) ||
        std::ranges::none_of(inputs, is_output))
      continue;
    throw InputError({*output}, "this file is an input, and the output would replace it",
                     "Give the output another name.");
  }
}

void protect_inputs(const LoadRequest& load, const std::vector<std::optional<std::string>>& outputs) {
  protect_inputs(load.manifests, outputs);
  if (load.scenario) protect_inputs(std::vector{*load.scenario}, outputs);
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
