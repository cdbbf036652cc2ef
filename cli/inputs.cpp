#include "cli/inputs.h"

#include <algorithm>
#include <string_view>

#include "scenarios/format/files_read.h"
#include "scenarios/format/input_error.h"
#include "scenarios/format/input_file.h"
#include "sim/ensure.h"

namespace scalerace::cli {
namespace {

// How each output of the kind begins.
std::string_view opening_of(OutputKind kind) {
  switch (kind) {
    case OutputKind::kPage: return "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>";
    case OutputKind::kTrace: return R"({"version":1,"record":"header")";
    case OutputKind::kJunit:
      return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"scalerace\"";
    case OutputKind::kGuess: return "# Written by `scalerace timeline`";
    case OutputKind::kFinding: return "# Found by `scalerace explore`";
    case OutputKind::kProbe: return "version: 1\nname: ";
  }
  throw InternalError("an output has a kind");
}

}  // namespace

const LoadRequest& require_input(const LoadRequest& load) {
  if (load.scenario || !load.manifests.empty()) return load;
  throw InputError(
      {}, "there is nothing to run",
      "Name a scenario file, an example (`scalerace examples` lists them), or manifests with -f.");
}

void protect_input(const std::string& output, OutputKind kind) {
  const std::string_view opening = opening_of(kind);
  if (!files_read::include(output) || peek_file(output, opening.size()) == opening) return;
  throw InputError({output}, "this file is an input, and the output would replace it",
                   "Give the output another name.");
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
