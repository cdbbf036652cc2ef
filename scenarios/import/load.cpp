#include "scenarios/import/load.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "scenarios/format/limits.h"
#include "scenarios/format/named_items.h"
#include "scenarios/format/overrides.h"
#include "scenarios/format/reader.h"
#include "scenarios/format/remarks.h"
#include "scenarios/format/scalars.h"
#include "scenarios/format/validate.h"
#include "scenarios/format/yaml_reader.h"
#include "scenarios/import/examples.h"

namespace scalerace {
namespace {

struct ScenarioText {
  Value document = Value::map();
  std::string default_name = "cluster";
  std::filesystem::path folder;  // that its paths are relative to
};

ScenarioText parse_scenario(std::string_view text, const std::string& path) {
  const std::string file = display_name(path);
  Value document = parse_yaml(text, file);
  if (document.is_null()) {
    throw InputError({file}, "the scenario is empty", "Start from a built-in one: `scalerace examples` lists them.");
  }
  check_is_scenario(document);
  spell_flags_as_maps(document);
  if (path == "-") return {std::move(document), "scenario"};
  return {std::move(document), std::filesystem::path(path).stem(), std::filesystem::path(path).parent_path()};
}

// A file goes before an example of its name.
ScenarioText open_scenario(const std::string& name) {
  std::error_code unreachable;
  const std::filesystem::file_status status = std::filesystem::status(name, unreachable);
  const bool missing = status.type() == std::filesystem::file_type::not_found;
  if (name == "-" || (!missing && !is_directory(status))) return parse_scenario(read_bytes(name, limits::kScenarioBytes), name);
  if (const Example* example = find_example(name)) return parse_scenario(example->text, name + ".yaml");
  if (!missing) throw InputError({name}, "this is a folder, not a scenario", "Name a file in it. A folder of manifests goes after -f.");
  throw InputError({}, fmt::format("there is no file or built-in example {}", backticked(name)), suggest_example(name));
}

bool sets_manifests(const Override& change) { return change.path == "manifests"; }

// Whether it may add, remove or rename a group or a workload.
bool reshapes(const Override& change) {
  return change.path.ends_with(".copies") || change.path.ends_with(".name") || change.path.ends_with(".namespace") ||
         std::ranges::count(change.path, '.') < 2;
}

// The cases whose series must exist in the scenario that `further` gives.
std::vector<const Case*> cases_run_by(const Scenario& scenario, const std::vector<Override>& further) {
  const auto same = [](const Override& one, const Override& other) { return one.path == other.path && one.value == other.value; };
  std::vector<const Case*> cases;
  for (const Case& one : scenario.cases) {
    if (further.empty() ? std::ranges::none_of(one.set, reshapes) : std::ranges::equal(one.set, further, same)) {
      cases.push_back(&one);
    }
  }
  return cases;
}

}  // namespace

struct ScenarioSource::Files {
  Files(ScenarioText text, LoadRequest wanted) : own(std::move(text)), request(std::move(wanted)) {}

  ScenarioText own;
  LoadRequest request;
};

ScenarioSource::ScenarioSource(const LoadRequest& request)
    : files_(std::make_shared<const Files>(request.scenario ? open_scenario(*request.scenario) : ScenarioText(), request)) {}

ScenarioSource ScenarioSource::from_text(const std::string& text, const std::string& file) {
  return ScenarioSource(std::make_shared<const Files>(parse_scenario(text, file), LoadRequest()));
}

Scenario ScenarioSource::scenario(const std::vector<Override>& further) const {
  std::vector<Override> overrides = files_->request.overrides;
  overrides.insert(overrides.end(), further.begin(), further.end());
  std::erase_if(overrides, sets_manifests);
  Value document = files_->own.document;
  ReadOptions options{.default_name = files_->own.default_name, .originals = override_and_expand(document, overrides)};
  qualify_clashing_names(document);
  Scenario scenario = read_scenario(document, options);
  check_case_series(scenario, cases_run_by(scenario, further));
  add_remarks(scenario, document);
  return scenario;
}

}  // namespace scalerace
