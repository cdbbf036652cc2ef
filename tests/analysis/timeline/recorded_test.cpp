#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <regex>

#include "analysis/test_cases.h"
#include "import/load.h"
#include "import/logs/forms/log_stream.h"
#include "input/text.h"
#include "input/yaml_reader.h"
#include "tests/analysis/timeline/truth.h"

// The logs of the real controllers, against what was recorded beside them.
namespace scalerace::testing {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> entries_of(const fs::path& folder) {
  std::vector<std::string> paths;
  for (const auto& entry : fs::directory_iterator(folder)) paths.push_back(entry.path());
  std::ranges::sort(paths);
  return paths;
}

// `list` is `violations`, or `inLogs` for those that the logs alone prove.
std::optional<Checks> labelled(const std::string& recording, const char* list) {
  static const Value verdicts = parse_yaml(read_file("scenarios/recordings/verdicts.yaml"), "verdicts.yaml");
  if (verdicts[recording][list].is_null()) return std::nullopt;
  Checks checks;
  for (const Value& check : verdicts[recording][list].items()) checks.insert(check.text());
  return checks;
}

std::vector<fs::path> recordings_in(const fs::path& parent) {
  std::vector<fs::path> folders;
  for (const fs::path path : entries_of(parent)) {
    if (Truth::exists_for(path)) folders.push_back(path);
  }
  return folders;
}

CaseOutcome replay_of(const Incident& incident) {
  const ScenarioSource source = ScenarioSource::from_text(logs::guess_scenario(incident.history));
  return run_cases(plan_cases(source, {}, {}), {}).cases.at(0);
}

TEST_CASE("the scenarios of real logs do the same again") {
  for (const fs::path& folder : recordings_in(kOwnLogs)) {
    INFO(folder.string());
    const Incident incident(logs_in(folder));
    // Which of several calls loses its reply is a race, so not every seed goes the logged way.
    CHECK(replay_of(incident).met >= (incident.history.actions.failed_writes.empty() ? 5 : 1));
  }
  CHECK(Incident({kOwnLogs / "2021-long-hang"}).targets("worker-a-z1") ==
        std::vector<int64_t>{6, 5, 4, 3, 2, 1, 0, 3});
  CHECK(Incident({kOwnLogs / "2021-rejected-writes"}).targets("worker-a-z1") ==
        std::vector<int64_t>{6, 5, 4, 3});
  CHECK(Incident({kOwnLogs / "asg-resized-by-hand"}).targets("a") == std::vector<int64_t>{3, 1, 3});
}

TEST_CASE("a group that is created in the logs starts at its first size") {
  const Incident incident(logs_in(kOwnLogs / "2026-two-pools"));
  CHECK(incident.targets("web-z3") == std::vector<int64_t>{1, 2, 1});
  CHECK(incident.targets("web-big-z2") == std::vector<int64_t>{0, 2, 1, 0});
}

TEST_CASE("the autoscaler's log alone suspects a lost reply") {
  CHECK(Incident({kOwnLogs / "2021-lost-reply/ca.log.gz"}).violations() == Checks{"double-scale-down?"});
  CHECK(Incident({kOwnLogs / "2021-rejected-writes/ca.log.gz"}).violations().empty());
}

TEST_CASE("any part of real logs makes a timeline, and a scenario that can be read") {
  std::mt19937 random(1);
  const ScratchFolder scratch;
  for (const fs::path& folder : recordings_in(kOwnLogs)) {
    std::vector<std::string> lines;
    for (const std::string& file : logs_in(folder)) {
      logs::LogStream stream(file);
      while (const auto line = stream.next_line()) lines.emplace_back(line->text);
    }
    for (const unsigned kept_of_ten : {9U, 7U, 5U, 3U}) {
      INFO(folder.string(), " ", kept_of_ten);
      std::string text;
      for (const std::string& line : lines) text += random() % 10 < kept_of_ten ? line + "\n" : "";
      const Incident incident({scratch.write("part", text)});
      CHECK(std::ranges::is_sorted(incident.entries(), {}, &TimelineEntry::at));
      if (incident.history.targets.empty()) continue;
      CHECK_NOTHROW(ScenarioSource::from_text(logs::guess_scenario(incident.history)).scenario());
    }
  }
}

// SCALERACE_RECORDED_LOGS names another folder of recordings.
TEST_CASE("real logs give the targets, and nothing that is seen contradicts the recording") {
  const char* other = std::getenv("SCALERACE_RECORDED_LOGS");
  const std::vector<fs::path> folders = recordings_in(other != nullptr ? fs::path(other) : kOwnLogs);
  int claims = 0;
  for (const fs::path& folder : folders) {
    INFO(folder.string());
    const Truth truth(folder);
    const Incident incident(logs_in(folder));
    for (const std::string& contradiction : truth.contradictions(incident)) FAIL_CHECK(contradiction);
    for (const std::string& series : truth.wrong_targets(incident)) FAIL_CHECK(series << " is wrong");
    claims += truth.claims_checked();
    // An MCM that hangs from the start writes its first line too late to tell what it did before.
    for (const std::string& spot : incident.timeline.blind_spots)
      CHECK_MESSAGE(contains(spot, "MCM's log does not cover"), spot);

    Checks found = incident.violations();
    for (const std::string& check : Checks(found)) found.erase(check + "?");
    INFO(incident.headline());
    std::optional<Checks> proved = labelled(folder.filename(), "inLogs");
    if (!proved) proved = labelled(folder.filename(), "violations");
    if (proved) {
      for (const CheckKind check : kNeverInLogs) proved->erase(std::string(name_of(check)));
      CHECK(found == *proved);
    }
  }
  CHECK(claims > std::ssize(folders));
  if (other != nullptr) MESSAGE(claims << " claims checked in " << folders.size() << " recordings");
}

TEST_CASE("a claim that did not happen is found") {
  const Truth truth(kOwnLogs / "2021-lost-reply");
  const ScratchFolder scratch;
  std::string text = text_of(kOwnLogs / "2021-lost-reply/mcm.log.gz");
  const size_t victim = text.find("deleting machine worker-a-z1-") +
                        std::string_view("deleting machine worker-a-z1-00000-").size();
  const std::string real = text.substr(victim, 5);
  for (size_t at = text.find(real); at != std::string::npos; at = text.find(real))
    text.replace(at, real.size(), "zzzzz");
  const std::string with_node =
      "I1225 10:38:40.000000 1 a.go:1] worker-a-z1-6b978-zzzzz was unneeded for 0s\n";
  CHECK_FALSE(truth
                  .contradictions(Incident({kOwnLogs / "2021-lost-reply/ca.log.gz",
                                            scratch.write("mcm", text), scratch.write("ca", with_node)}))
                  .empty());
}

TEST_CASE("instances whose names do not give their group are placed by the targets that fell") {
  const fs::path folder = kOwnLogs / "asg-two-pools-1.36";
  const ScratchFolder scratch;
  const std::string renamed = std::regex_replace(
      text_of(folder / "ca.log.gz"), std::regex(R"(web[-a-z]*-z\d-m(\d+))"), "ip-10-0-0-$1.internal");
  const Incident incident({scratch.write("ca.log", renamed)});
  CHECK(Truth(folder).wrong_targets(incident).empty());
  CHECK(Truth(folder).contradictions(incident).empty());
  CHECK(incident.targets("web-big-z3") == std::vector<int64_t>{0, 2, 1, 0});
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
