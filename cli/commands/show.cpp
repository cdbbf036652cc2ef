#include <fmt/format.h>

#include "cli/console.h"
#include "input/json_text.h"
#include "reports/sections/sections.h"
#include "scenarios/format/writer.h"

namespace scalerace::cli {
namespace {

Exit run_show(const Arguments& given) {
  LoadRequest load = given.load;
  load.lenient = true;
  Scenario scenario = ScenarioSource(load).scenario();
  if (given.policies.policy)
    scenario.policy = given.policies.from_file(*given.policies.policy, {"--policy"}).name;
  scenario.seed = given.seed.value_or(scenario.seed);
  warn(texts_of(scenario.warnings));
  const std::vector<std::string> notes = reports::reading_notes(summarize(scenario));
  if (given.format == Format::kJson) {
    for (const std::string& note : notes) tell(note);
    print(to_json(to_value(scenario)));
  } else {
    print(to_yaml(to_value(scenario), {{"", fmt::format("{}", fmt::join(notes, "\n"))}}));
  }
  return Exit::kClean;
}

}  // namespace

Command make_show(Arguments& given) {
  Option format = format_option(given);
  format.choices = {"text", "json"};
  format.help = "text, which is YAML (the default), or json";
  return {"show",
          "Print a scenario with every default filled in",
          {"scalerace show double-scale-down", "scalerace show -f shoot.yaml -f apps/ > cluster.yaml"},
          {scenario_option(given), manifests_option(given), set_option(given), policy_option(given),
           seed_option(given), format},
          [&given] { return run_show(given); }};
}

}  // namespace scalerace::cli
