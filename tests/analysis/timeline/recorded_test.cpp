#include <doctest/doctest.h>

#include <algorithm>
#include <filesystem>
#include <random>

#include "analysis/test_cases.h"
#include "checks/distance.h"
#include "import/load.h"
#include "import/logs/forms/log_file.h"
#include "import/logs/forms/log_stream.h"
#include "input/parse.h"
#include "input/yaml_reader.h"
#include "tests/analysis/timeline/incident.h"

// The logs of the real controllers, against what was recorded beside them.
namespace scalerace::testing {
namespace {

namespace fs = std::filesystem;

const fs::path kOwnLogs = "tests/analysis/timeline/logs";
const fs::path kAllLogs = "../shared/recordings/raw";
const fs::path kExcerpts = "../shared/files/logs";

std::vector<std::string> entries_of(const fs::path& folder, std::string_view part = "") {
  std::vector<std::string> paths;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.path().filename().string().find(part) != std::string::npos) paths.push_back(entry.path());
  }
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
  const ScenarioSource source = ScenarioSource::from_text(guess_scenario(incident.history));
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
      logs::LogFile bytes(file);
      logs::LogStream stream([&](std::span<char> buffer) { return bytes.read(buffer); }, file);
      while (const auto line = stream.next_line()) lines.emplace_back(line->text);
    }
    for (const unsigned kept_of_ten : {9U, 7U, 5U, 3U}) {
      INFO(folder.string(), " ", kept_of_ten);
      std::string text;
      for (const std::string& line : lines) text += random() % 10 < kept_of_ten ? line + "\n" : "";
      const Incident incident({scratch.write("part", text)});
      CHECK(std::ranges::is_sorted(incident.timeline.entries, {}, &TimelineEntry::at));
      if (incident.history.targets.empty()) continue;
      CHECK_NOTHROW(ScenarioSource::from_text(guess_scenario(incident.history)).scenario());
    }
  }
}

TEST_CASE("all recorded logs give their targets and exactly their violations" *
          doctest::skip(!fs::exists(kAllLogs))) {
  int reproduced = 0;
  std::vector<std::string> folders = entries_of(kAllLogs);
  std::erase_if(folders,
                [](const fs::path& folder) { return !fs::exists(recording_file(folder.filename())); });
  for (const fs::path folder : folders) {
    INFO(folder.string());
    const Incident incident(entries_of(folder, ".log"));
    CHECK(incident.violations() == labelled(folder.filename()));
    check_targets(incident, folder.filename(), *parse_rfc3339(read_file(folder / "t0")));
    reproduced += replay_of(incident).failed() ? 0 : 1;
  }
  MESSAGE(reproduced, " of ", folders.size(), " written scenarios meet their own `observed`");
  CHECK(reproduced >= 45);
}

TEST_CASE("the excerpts from public reports" * doctest::skip(!fs::exists(kExcerpts))) {
  const Incident plutono({kExcerpts / "plutono-export.txt"});
  CHECK(plutono.targets("shoot--demo--prod-edge-g-z3") == std::vector<int64_t>{6, 3, 0});
  CHECK(plutono.violations().empty());
  CHECK_FALSE(replay_of(plutono).failed());
  const Incident events({kExcerpts / "hpa-events.txt"});
  CHECK(events.violations() == Checks{"below-min-replicas"});
  CHECK_FALSE(events.logs.start);
  CHECK_FALSE(replay_of(events).failed());
}

}  // namespace
}  // namespace scalerace::testing
