#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "import/logs/fact.h"
#include "models/autoscaler/decisions.h"
#include "trace/trace.h"

namespace scalerace::logs {

// The ids of other records that a record holds besides its causes, for whoever renumbers records.
void for_each_link(Payload& payload, auto change) {
  visit_as<record::EventEnded, record::TargetChanged, record::ScaleDownStarted, record::RemovalRequested,
           record::RemovalEnded, autoscaler::LoopEnded, autoscaler::ScaleUpPlanned>(payload, [&](auto& what) {
    if constexpr (requires { what.loop; }) change(what.loop);
    if constexpr (requires { what.removal; }) change(what.removal);
    if constexpr (requires { what.began; }) change(what.began);
  });
}

// What the logs add to a record.
struct Telling {
  std::string sentence{};          // in place of the record's own
  Word quote{};                    // a program's or the cloud's own words, to follow a colon
  std::optional<Weight> weight{};  // in place of the record's own
  Evidence evidence = Evidence::kSeen;
  bool shared = false;  // the write is proved, but not which of several calls made it
};

// A record, or a note: a sentence that no check reads.
struct LogStep : Telling {
  Record record;
  Source source;
  bool is_note = false;  // then the record has only its id, time and actor

  Weight told_weight() const { return weight ? *weight : weight_of(record); }
};

// The trace that is rebuilt from logs. A Record takes 120 bytes and a log may give millions, so they are
// packed. Its quotes point into the Logs.
class LogTrace {
 public:
  // Steps may be added in any order. Those with the same time stay in the order of the calls.
  RecordId add(Time at, const Fact& line, Actor actor, const Payload& what, Causes causes = {},
               const Telling& telling = {});
  RecordId add(const Fact& line, const Payload& what, Causes causes = {}, const Telling& telling = {}) {
    return add(line.at, line, line.actor, what, causes, telling);
  }
  void note(const Fact& line, std::string sentence, Weight weight = Weight::kDetail, Word quote = {});
  void add_cause(RecordId effect, RecordId cause) { late_causes_[effect] = cause; }

  // Puts the steps in order of time, which gives them new ids. The rest may be used only afterwards.
  void finish();

  RecordId id_of(RecordId added) const {
    return added.valid() ? RecordId::at(positions_[added.index()]) : added;
  }
  size_t size() const { return slots_.size(); }
  LogStep operator[](RecordId id) const;
  RecordId first_from(Time at) const;  // beyond the last step, if none is that late
  void for_each_record(const std::function<void(const Record&)>& visit) const;

 private:
  struct Slot {
    Time at{};
    uint32_t added = 0;   // its id before `finish`
    uint32_t offset = 0;  // of its bytes
  };

  std::deque<Slot> slots_;
  std::deque<uint8_t> bytes_;
  std::vector<Actor> actors_;
  std::vector<uint32_t> positions_;  // by `added`
  std::map<RecordId, RecordId> late_causes_;
};

}  // namespace scalerace::logs
