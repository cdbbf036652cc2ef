#pragma once

#include <tuple>
#include <unordered_map>

#include "import/logs/forms/events.h"
#include "import/logs/forms/prefixes.h"
#include "import/logs/logs.h"
#include "import/logs/messages/pattern.h"

namespace scalerace::logs {

// The title of the structured message with which Kubernetes' own controllers log an Event.
constexpr std::string_view kLoggedEventTitle = "Event occurred";

// Turns the messages of one file into facts, and folds those that only repeat themselves.
class Collector {
 public:
  explicit Collector(Logs& logs) : logs_(logs) {}

  // The entry has a stamp. False if its message may have lost its end.
  bool add(const Entry& entry, Source source);
  // False if the event tells nothing about scaling.
  bool add(const EventEntry& event, Source source);
  // A further line of the last entry's message. False if it tells nothing.
  bool continue_with(std::string_view line, Source source);
  // Notes whether the file lists the newest first.
  void finish();

 private:
  // A kind, and the addresses of its three words. The order of the table is never read.
  using Subject = std::tuple<MessageKind, const void*, const void*, const void*>;
  struct SubjectHash {
    size_t operator()(const Subject& subject) const;
  };
  // Positions among the facts.
  struct Run {
    uint32_t first = 0;
    uint32_t last = 0;
  };

  const KnownMessage* match_entry(const Entry& entry, Captures& captures, bool& is_echo);
  void add_match(const KnownMessage& message, Captures captures, Fact fact);
  Word keep(std::string_view text);
  void fold(const Fact& fact, Repeats repeats);
  bool extend_run(Run& run, const Fact& fact);
  void push(const Fact& fact);

  Logs& logs_;
  size_t first_fact_ = logs_.facts.size();
  std::unordered_map<Subject, Run, SubjectHash> runs_;
  std::unordered_map<Subject, Run, SubjectHash> quiet_runs_;  // these end at any line that is kept
  Duration previous_time_{};
  int64_t direction_ = 0;  // steps forward in time, less steps back
  std::string rewritten_;  // the message in hand, where it is not matched as it stands
  // The ASG whose failed activity is being printed, and that entry's time.
  std::optional<std::pair<std::string, Stamp>> activity_;
};

}  // namespace scalerace::logs
