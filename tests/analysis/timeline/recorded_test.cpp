#include <doctest/doctest.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <random>

#include "analysis/test_cases.h"
#include "checks/distance.h"
#include "import/load.h"
#include "import/logs/forms/log_stream.h"
#include "input/text.h"
#include "input/yaml_reader.h"
#include "tests/analysis/timeline/incident.h"

// The logs of the real controllers, against what was recorded beside them.
namespace scalerace::testing {
namespace {

namespace fs = std::filesystem;

const fs::path kOwnLogs = "tests/analysis/timeline/logs";
// Time 0 of the recording that each folder of logs comes from.
const std::map<std::string, std::string> kRecordingBegan{
    {"2021-long-hang", "2026-12-25T10:34:41.567683Z"},
    {"2021-lost-reply", "2026-12-25T10:38:33.265243Z"},
    {"2021-never-joins", "2026-12-25T10:29:38.571947Z"},
    {"2021-rejected-writes", "2026-12-25T10:40:10.353617Z"},
    {"2024-create-errors-slow-mcm", "2026-12-25T10:30:24.196387Z"},
    {"2025-long-hang", "2026-12-25T10:40:53.301634Z"},
    {"2025-overprovisioning", "2026-12-25T10:50:36.726967Z"},
    {"asg-baseline-json-log", "2026-12-25T10:33:03.028109Z"},
    {"asg-resized-by-hand", "2026-12-25T10:31:46.672003Z"},
    {"asg-silent-shortage-1.30", "2026-12-25T10:44:40.829688Z"},
};

std::vector<std::string> entries_of(const fs::path& folder) {
  std::vector<std::string> paths;
  for (const auto& entry : fs::directory_iterator(folder)) paths.push_back(entry.path());
  std::ranges::sort(paths);
  return paths;
}

std::string recording_file(const std::string& name) {
  return fmt::format("scenarios/recordings/{}/{}.yaml", name.starts_with("asg") ? "asg" : "mcm", name);
}

Checks labelled(const std::string& recording) {
  static const Value verdicts = parse_yaml(read_file("scenarios/recordings/verdicts.yaml"), "verdicts.yaml");
  Checks checks;
  for (const Value& check : verdicts[recording]["inLogs"].items()) checks.insert(check.text());
  return checks;
}

// Each recorded target, within 15 s. The recordings' names for their groups are prefixes of the real ones.
void check_targets(const Incident& incident, const std::string& name, ClockTime recording_began) {
  const Scenario recording = ScenarioSource({recording_file(name)}).scenario();
  const std::vector<NamedSeries>& rebuilt = incident.timeline.judgement.series;
  for (const NamedSeries& recorded : recording.observed->series) {
    if (!recorded.name.ends_with(".target")) continue;
    const std::string group = recorded.name.substr(0, recorded.name.rfind('.'));
    const auto found =
        std::ranges::find_if(rebuilt, [&](const NamedSeries& one) { return one.name.starts_with(group); });
    REQUIRE(found != rebuilt.end());
    StepSeries steps = found->steps;
    for (Step& step : std::span(steps).subspan(1)) step.at += *incident.logs.start - recording_began;
    CHECK(distance_between(recorded.steps, steps, recording.duration - 15s).value_or(kNever) <= 15s);
  }
}

CaseOutcome replay_of(const Incident& incident) {
  const ScenarioSource source = ScenarioSource::from_text(logs::guess_scenario(incident.history));
  return run_cases(plan_cases(source, {}, {}), {}).cases.at(0);
}

TEST_CASE("real logs prove what they are labelled with, and their scenarios do the same again") {
  for (const fs::path folder : entries_of(kOwnLogs)) {
    INFO(folder.string());
    const Incident incident({folder});
    CHECK(incident.violations() == labelled(folder.filename()));
    CHECK(incident.timeline.unread_lines() == 0);
    // Which of several calls loses its reply is a race, so not every seed goes the logged way.
    CHECK(replay_of(incident).met >= (incident.history.actions.failed_writes.empty() ? 5 : 1));
  }
  CHECK(Incident({kOwnLogs / "2021-long-hang"}).targets("worker-a-z1") ==
        std::vector<int64_t>{6, 5, 4, 3, 2, 1, 0, 3});
  CHECK(Incident({kOwnLogs / "2021-rejected-writes"}).targets("worker-a-z1") ==
        std::vector<int64_t>{6, 5, 4, 3});
  CHECK(Incident({kOwnLogs / "asg-resized-by-hand"}).targets("a") == std::vector<int64_t>{3, 1, 3});
}

TEST_CASE("the autoscaler's log alone suspects a lost reply") {
  CHECK(Incident({kOwnLogs / "2021-lost-reply/ca.log.gz"}).violations() == Checks{"double-scale-down?"});
  CHECK(Incident({kOwnLogs / "2021-rejected-writes/ca.log.gz"}).violations().empty());
}

TEST_CASE("any part of real logs makes a timeline, and a scenario that can be read") {
  std::mt19937 random(1);
  const ScratchFolder scratch;
  for (const fs::path folder : entries_of(kOwnLogs)) {
    std::vector<std::string> lines;
    for (const std::string& file : entries_of(folder)) {
      logs::LogStream stream(file);
      while (const auto line = stream.next_line()) lines.emplace_back(line->text);
    }
    for (const unsigned kept_of_ten : {9U, 7U, 5U, 3U}) {
      INFO(folder.string(), " ", kept_of_ten);
      std::string text;
      for (const std::string& line : lines) text += random() % 10 < kept_of_ten ? line + "\n" : "";
      const Incident incident({scratch.write("part", text)});
      CHECK(std::ranges::is_sorted(incident.timeline.entries, {}, &TimelineEntry::at));
      if (incident.history.targets.empty()) continue;
      CHECK_NOTHROW(ScenarioSource::from_text(logs::guess_scenario(incident.history)).scenario());
    }
  }
}

TEST_CASE("real logs give the targets that were recorded beside them") {
  for (const fs::path folder : entries_of(kOwnLogs)) {
    INFO(folder.string());
    check_targets(Incident({folder}), folder.filename(),
                  *parse_rfc3339(kRecordingBegan.at(folder.filename())));
  }
}

TEST_CASE("excerpts, as people paste them into bug reports") {
  const Incident plutono({"tests/analysis/timeline/excerpts/plutono.txt"});
  CHECK(plutono.targets("shoot--shop--live-web-z2") == std::vector<int64_t>{8, 4, 0});
  CHECK(plutono.violations().empty());
  CHECK_FALSE(replay_of(plutono).failed());
  const Incident events({"tests/analysis/timeline/excerpts/hpa-events.txt"});
  CHECK(events.violations() == Checks{"below-min-replicas"});
  CHECK_FALSE(events.logs.start);
  CHECK_FALSE(replay_of(events).failed());
}

}  // namespace
}  // namespace scalerace::testing
