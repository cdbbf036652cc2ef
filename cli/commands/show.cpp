#include <fmt/format.h>

#include "cli/console.h"
#include "input/json_text.h"
#include "reports/sections/sections.h"
#include "scenarios/format/writer.h"

namespace scalerace::cli {
namespace {

class ShowCommand : public Command {
 public:
  Usage usage() override {
    Option format = format_option(format_);
    format.choices = {"text", "json"};
    format.help = "text, which is YAML (the default), or json";
    return {"show",
            "Print a scenario with every default filled in",
            {"scalerace show double-scale-down", "scalerace show -f shoot.yaml -f apps/ > cluster.yaml"},
            {scenario_option(load_), manifests_option(load_), set_option(load_), policy_option(policies_),
             seed_option(seeds_), format}};
  }

  Exit run() override {
    load_.lenient = true;
    Scenario scenario = ScenarioSource(load_).scenario();
    if (policies_.policy) scenario.policy = policies_.from_file(*policies_.policy, {"--policy"}).name;
    scenario.seed = seeds_.seed.value_or(scenario.seed);
    warn(texts_of(scenario.warnings));
    const std::vector<std::string> notes = reports::reading_notes(summarize(scenario));
    if (format_ == Format::kJson) {
      for (const std::string& note : notes) tell(note);
      print(to_json(to_value(scenario)));
    } else {
      print(to_yaml(to_value(scenario), {{"", fmt::format("{}", fmt::join(notes, "\n"))}}));
    }
    return Exit::kClean;
  }

 private:
  LoadRequest load_;
  SeedChoice seeds_;
  Format format_ = Format::kText;
};

}  // namespace

std::unique_ptr<Command> make_show() { return std::make_unique<ShowCommand>(); }

}  // namespace scalerace::cli
