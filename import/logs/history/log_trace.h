#pragma once

#include <string>
#include <vector>

#include "import/logs/fact.h"
#include "models/autoscaler/decisions.h"
#include "trace/trace.h"

namespace scalerace::logs {

// A sentence for the timeline, made from one line.
struct Note {
  Time at{};
  Actor actor{};
  std::string words;
  Source source;
  RecordId record;  // whose usual sentence this one replaces, if any
  bool matters = false;
};

// The ids of other records that a record holds besides its causes, for whoever renumbers records.
void for_each_link(Payload& payload, auto change) {
  visit_as<record::EventEnded, record::TargetChanged, record::ScaleDownStarted, record::RemovalRequested,
           record::RemovalEnded, autoscaler::LoopEnded, autoscaler::ScaleUpPlanned>(payload, [&](auto& what) {
    if constexpr (requires { what.loop; }) change(what.loop);
    if constexpr (requires { what.removal; }) change(what.removal);
    if constexpr (requires { what.began; }) change(what.began);
  });
}

// The trace that is rebuilt from logs.
struct LogTrace {
  std::vector<Record> records;
  std::vector<Source> sources;  // these two have one for each record
  std::vector<Evidence> evidence;
  std::vector<Note> notes;

  // Records may be added in any order. Those with the same time stay in the order of the calls.
  RecordId add(Time at, const Fact& line, Actor actor, Payload what, Causes causes = {});
  RecordId add(const Fact& line, Payload what, Causes causes = {}) {
    return add(line.at, line, line.actor, std::move(what), causes);
  }
  void note(const Fact& line, std::string words, bool matters = false, RecordId record = {});

  // Puts the records in order of time, and renumbers them.
  void finish();
};

}  // namespace scalerace::logs
