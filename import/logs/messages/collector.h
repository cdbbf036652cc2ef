#pragma once

#include <unordered_map>

#include "import/logs/entry.h"
#include "import/logs/logs.h"
#include "import/logs/messages/matcher.h"

namespace scalerace::logs {

// Turns the messages of one file into facts, and folds those that only repeat themselves.
class Collector {
 public:
  Collector(const Matcher& matcher, Logs& logs);

  // The entry has a stamp. False if its message may have lost its end.
  bool add(const Entry& entry, Source source);
  // False if the event tells nothing about scaling.
  bool add(const EventEntry& event, Source source);

  // Puts the file's `order` right if it lists the newest first.
  void finish();

 private:
  struct Subject {
    MessageKind kind;
    Word group;
    Word name;
    Word text;
    bool operator==(const Subject&) const = default;
  };
  struct SubjectHash {
    size_t operator()(const Subject& subject) const;
  };
  // Positions among the facts.
  struct Run {
    size_t first = 0;
    size_t last = 0;
  };

  const KnownMessage* match_logged_event(std::string_view text, Captures& captures) const;
  void add_match(const KnownMessage& message, Captures captures, Fact fact);
  Word keep(std::string_view text);
  bool extend_run(const Fact& fact, Repeats repeats);
  void push(const Fact& fact);

  const Matcher& matcher_;
  Logs& logs_;
  const Pattern logged_event_;
  const Pattern further_plan_;
  size_t first_fact_;
  size_t quiet_since_;  // the position after the last fact that no run may pass
  std::unordered_map<Subject, Run, SubjectHash> runs_;
  int order_ = 0;
  Duration previous_time_{};
  int64_t direction_ = 0;  // steps forward in time, less steps back
};

}  // namespace scalerace::logs
