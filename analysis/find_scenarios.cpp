#include "analysis/find_scenarios.h"

#include <algorithm>
#include <array>

#include "input/folder_walker.h"
#include "input/limits.h"
#include "input/suggest.h"
#include "input/text.h"
#include "input/yaml_reader.h"

namespace scalerace {
namespace {

// Keys that other YAML rarely has at its top, and those that mark a manifest or one of our results.
constexpr std::array kScenarioMarks{"nodeGroups", "workloads", "manifests", "events",
                                    "cases",      "observed",  "duration"};
constexpr std::array kOtherMarks{"apiVersion", "command", "digest"};

bool looks_like_scenario(const Value& document) {
  if (std::ranges::any_of(kOtherMarks, [&](const char* key) { return document.find(key) != nullptr; })) {
    return false;
  }
  // A higher number alone tells nothing: Compose, Dependabot and many others have a `version: 2`.
  return document["version"].text() == "1" ||
         std::ranges::any_of(document.members(), [](const Member& member) {
           return nearest_name(member.key, kScenarioMarks).has_value();
         });
}

bool may_be_scenario(const std::string& file) {
  bool found = false;
  try {
    visit_yaml_file(
        file, {.document = [&](const Value& document) { found = found || looks_like_scenario(document); },
               .item = [](const Value&, const Value&) {}});
    return found;
  } catch (const InputError&) {
    // Of what is not YAML, only a manifest's template is sure to be no scenario.
    return !contains("\n" + read_text_file(file, limits::kScenarioBytes), "\napiVersion:");
  }
}

}  // namespace

FoundScenarios find_scenarios(const std::vector<std::string>& paths) {
  FoundScenarios found;
  FolderWalker walker(
      [](const std::string& file) { return is_one_of(extension_of(file), {".yaml", ".yml", ".json"}); });
  for (const std::string& path : paths) {
    if (!is_folder(path)) {
      found.scenarios.push_back(path);
      continue;
    }
    const size_t before = found.scenarios.size();
    std::vector<std::string> files = walker.files_in(path);
    std::ranges::sort(files);
    for (std::string& file : files) {
      (may_be_scenario(file) ? found.scenarios : found.skipped).push_back(std::move(file));
    }
    if (found.scenarios.size() == before) {
      throw InputError({path}, "there is no scenario in this folder, so nothing to test",
                       "Name a folder with scenario files (.yaml, .yml, .json), a file, or an example.");
    }
  }
  return found;
}

}  // namespace scalerace
