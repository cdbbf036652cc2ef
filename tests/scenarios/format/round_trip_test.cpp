#include <doctest/doctest.h>

#include <filesystem>

#include "scenarios/format/writer.h"
#include "scenarios/import/load.h"

namespace scalerace {
namespace {

TEST_CASE("every recording reads, and what is written of it reads back the same") {
  int count = 0;
  for (const char* folder : {"mcm", "asg", "hpa"}) {
    for (const auto& file : std::filesystem::directory_iterator(std::string("scenarios/recordings/") + folder)) {
      CAPTURE(file.path().string());
      const Scenario scenario = ScenarioSource({.scenario = file.path().string()}).scenario();
      CHECK(scenario.ignored.empty());
      const std::string full = to_yaml(to_value(scenario));
      for (const std::string& text : {to_json(to_value(scenario)), to_yaml(to_value(scenario, Detail::kCompact))}) {
        CHECK(to_yaml(to_value(ScenarioSource::from_text(text).scenario())) == full);
      }
      ++count;
    }
  }
  CHECK(count > 100);
}

}  // namespace
}  // namespace scalerace
