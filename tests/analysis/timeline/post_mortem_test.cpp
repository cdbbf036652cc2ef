#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>

#include "analysis/timeline/root_cause.h"
#include "reports/html/activity/recorder.h"
#include "tests/analysis/timeline/truth.h"

// What the report makes of the logs of the real controllers.
namespace scalerace::testing {
namespace {

namespace fs = std::filesystem;

TEST_CASE("a mark that was removed is the cause of a wrong node, and each deletion has its own time") {
  const Incident incident(logs_in(kOwnLogs / "2024-scale-down"));
  const std::vector<RootCause> causes =
      root_causes(incident.timeline.judgement.violations.at(0), incident.timeline);
  REQUIRE(causes.size() == 1);
  CHECK(causes[0].kind == RootCause::Kind::kMarkRemoved);
  CHECK(causes[0].source.line == 145);
  const std::vector<TimelineEntry> deletions = incident.telling("began to delete");
  REQUIRE(deletions.size() == 3);
  CHECK(deletions[1].at - deletions[0].at > 4s);
}

TEST_CASE("of overlapping calls, a write is that of the one which had marked its machine") {
  const Incident incident(logs_in(kOwnLogs / "2024-long-hang"));
  const std::vector<Violation>& violations = incident.timeline.judgement.violations;
  CHECK(contains(violations.at(0).message, "from 3 to 2 for worker-a-z1-74f9f-rzkds"));
  CHECK_FALSE(contains(violations.at(0).message, "inferred"));
  CHECK(contains(violations.at(1).message, "which of their machines this write was for is inferred"));
}

TEST_CASE("a page counts the idle loops that were folded") {
  const Incident incident(logs_in(kOwnLogs / "2024-long-hang"));
  html::Recorder recorder(incident.timeline.scenario, incident.timeline.names);
  incident.timeline.trace->for_each_record([&](const Record& record) { recorder.on_record(record); });
  const std::vector<html::LoopStretch>& stretches = recorder.activity().loops.begin()->second;
  // Between the two scale-downs, the log has 32 lines `No unschedulable pods`.
  CHECK(stretches.at(2).idle);
  CHECK(stretches.at(2).loops == 32);
}

TEST_CASE("a post-mortem gives impact, cause, one timeline and remedies") {
  const std::string report = Incident(logs_in(kOwnLogs / "2024-long-hang")).post_mortem();
  size_t at = 0;
  for (const char* part :
       {"### Impact", "3 nodes lost", "3 pods evicted. The lost capacity was missing for 54.6s", "### Cause",
        "only after 6m24.7s", "(seen, 3 times, until 10:46:13.0)", "### Timeline", "### Remedies",
        "not tried on this incident", "1.30.2 or later", "--to-scenario incident.yaml",
        "scalerace prevent incident.yaml"}) {
    at = report.find(part, at);
    REQUIRE_MESSAGE(at != std::string::npos, part);
  }
  CHECK(report.find("| Time |") == report.rfind("| Time |"));
}

TEST_CASE("the cloud's own words are kept") {
  const Incident incident(logs_in(kOwnLogs / "2024-create-errors-slow-mcm"));
  CHECK(contains(incident.timeline.troubles.at(0).error, "insufficient capacity in zone region-1a"));
  CHECK(incident.telling("insufficient capacity in zone region-1a").size() >= 2);
}

TEST_CASE("a node that is chosen again and again is in the headline") {
  const Incident incident(logs_in(kOwnLogs / "2025-down-then-up"));
  CHECK(incident.headline().starts_with(
      "Needs attention: the autoscaler chose to remove worker-a-z1-74f9f-2zjx4 29 times"));
  CHECK(contains(incident.timeline.troubles.at(0).why, "raised to 6 again"));
}

TEST_CASE("loops that fail too briefly for the check still have an impact, a cause and a remedy") {
  const ScratchFolder scratch;
  std::string log;
  for (const char* second : {"00", "10", "20", "30"}) {
    log += fmt::format(
        "I0304 10:00:{0}.000000 1 static_autoscaler.go:306] Starting main loop\n"
        "E0304 10:00:{0}.010000 1 static_autoscaler.go:380] Failed to fix node group sizes: failed to "
        "decrease a: attempt to delete existing nodes targetSize:4 delta:-2 existingNodes: 4\n",
        second);
  }
  const Incident incident({scratch.write("ca.log", log)});
  CHECK(incident.violations().empty());
  const std::string report = incident.post_mortem();
  for (const char* part : {"No node group could scale for at least 30s",
                           "existingNodes: 4. The autoscaler tried to lower", "count-unregistered"})
    CHECK_MESSAGE(contains(report, part), part);
}

// As a terminal does it, or at the last blank that fits.
std::string wrapped(std::string_view text, size_t width, bool at_blanks) {
  std::string rows;
  for (std::string_view line : tokens_of(text, "\n")) {
    while (line.size() > width) {
      const size_t blank = at_blanks ? line.rfind(' ', width) : std::string_view::npos;
      const bool drops_blank = blank != std::string_view::npos && blank > 0;
      rows.append(line.substr(0, drops_blank ? blank : width)).append("\n");
      line.remove_prefix(drops_blank ? blank + 1 : width);
    }
    rows.append(line).append("\n");
  }
  return rows;
}

TEST_CASE("wrapped lines give the same incident") {
  for (const char* name : {"2024-scale-down", "asg-baseline-json-log"}) {
    const Incident whole(logs_in(kOwnLogs / name));
    for (const auto& [width, at_blanks] :
         {std::pair(80U, false), std::pair(143U, false), std::pair(100U, true)}) {
      INFO(name, " ", width);
      const ScratchFolder scratch;
      for (const fs::path file : logs_in(kOwnLogs / name))
        scratch.write(file.stem().string(), wrapped(text_of(file), width, at_blanks));
      const Incident again({scratch.path()});
      CHECK(again.headline() == whole.headline());
      CHECK(std::ranges::equal(again.entries(), whole.entries(), {}, &TimelineEntry::message,
                               &TimelineEntry::message));
    }
  }
}

TEST_CASE("what could hide a violation is in the headline") {
  const fs::path folder = kOwnLogs / "2024-scale-down";
  const ScratchFolder scratch;
  const std::string manager = text_of(folder / "mcm.log.gz");
  const auto with_manager = [&](const std::string& text) {
    return Incident({folder / "ca.log.gz", scratch.write("mcm.log", text)}).headline();
  };
  CHECK(with_manager(manager) == "Violated: wrong-node-removed (seen)");
  CHECK(contains(with_manager(text_of(kOwnLogs / "2024-long-hang/mcm.log.gz")),
                 "the logs do not overlap in time"));
  CHECK(contains(with_manager(manager.substr(0, manager.find("I1225 11:04:50"))),
                 "MCM's log does not cover the scale-down at 2026-12-25T11:04:50Z"));
  CHECK(with_manager(manager + "noise\n").ends_with("; 1 line could not be read"));
  std::string cut_off;
  for (const std::string_view line : tokens_of(manager, "\n"))
    cut_off.append(line.substr(0, 130)).append("\n");
  CHECK(contains(with_manager(cut_off), "lines are cut off in"));
}

}  // namespace
}  // namespace scalerace::testing
