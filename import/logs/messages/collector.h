#pragma once

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "import/logs/forms/events.h"
#include "import/logs/forms/prefixes.h"
#include "import/logs/logs.h"
#include "import/logs/messages/pattern.h"
#include "input/limits.h"
#include "input/text.h"

namespace scalerace::logs {

constexpr std::string_view kShortenLogs = "Give only the hours around the incident.";

inline const KnownMessage* match_logged_event(std::string_view text, Captures& captures) {
  static const Pattern logged_event("Event(<>, Name:<name>, <>' reason: '<>' <text>");
  Captures event;
  if (!logged_event.match(text, event)) return nullptr;
  const KnownMessage* message = match_message(event.text, captures);
  if (message == nullptr) return nullptr;
  captures.name = event.name;
  // All other events repeat a line of the same log.
  const bool is_news =
      is_any(message->kind, kNodeRemoved, kSetScaled, kRescaled, kHpaBounds, kReplicaSetScaled);
  return is_news ? message : nullptr;
}

// These only confirm other lines, so they can be left out.
inline bool is_background(MessageKind kind) {
  return is_any(kind, kNodeSeen, kNodeUnneeded, kRunning, kNodeCapacity);
}

// Turns the messages of one file into facts, and folds those that only repeat themselves.
class Collector {
 public:
  explicit Collector(Logs& logs) : logs_(logs) {}

  // The entry has a stamp. False if its message may have lost its end.
  bool add(const Entry& entry, Source source) {
    Captures captures;
    const bool is_event = entry.text.starts_with("Event(");
    const KnownMessage* message =
        is_event ? match_logged_event(entry.text, captures) : match_message(entry.text, captures);
    if (message == nullptr) return true;
    if (entry.may_be_cut && captures.open_ended) return false;
    if (is_background(message->kind) && logs_.words->size() >= limits::kLogNodes &&
        !logs_.words->contains(captures.name))
      return true;
    Fact fact;
    fact.at = entry.stamp->time;
    fact.clock = entry.stamp->clock;
    fact.source = source;
    fact.process = static_cast<uint32_t>((WordHash()(entry.pod) * 31 + WordHash()(entry.pid)) * 31 +
                                         static_cast<size_t>(source.file));
    add_match(*message, captures, fact);
    ++logs_.files.back().used;
    return true;
  }

  // False if the event tells nothing about scaling.
  bool add(const EventEntry& event, Source source) {
    Captures captures;
    const KnownMessage* message = match_message(event.message, captures);
    if (message == nullptr) return false;
    if (captures.name.empty()) captures.name = event.object;
    Fact fact;
    fact.source = source;
    fact.event = true;
    fact.repeats = std::max(event.count, 1);
    for (const Stamp& stamp : {event.first, event.last}) {
      fact.at = stamp.time;
      fact.clock = stamp.clock;
      add_match(*message, captures, fact);
      if (event.last.time == event.first.time) break;
    }
    ++logs_.files.back().used;
    return true;
  }

  // Puts the file's `order` right if it lists the newest first.
  void finish() {
    if (direction_ >= 0) return;
    for (size_t index = first_fact_; index < logs_.facts.size(); ++index) {
      logs_.facts[index].order = -logs_.facts[index].order;
    }
  }

 private:
  // A kind, and the addresses of its three words. The order of the table is never read.
  using Subject = std::tuple<MessageKind, const void*, const void*, const void*>;
  struct SubjectHash {
    size_t operator()(const Subject& subject) const {
      const auto& [kind, group, name, text] = subject;
      const std::hash<const void*> hash;
      return ((hash(group) * 31 + hash(name)) * 31 + hash(text)) * 31 + static_cast<size_t>(kind);
    }
  };
  // Positions among the facts.
  struct Run {
    size_t first = 0;
    size_t last = 0;
  };

  void add_match(const KnownMessage& message, Captures captures, Fact fact) {
    static const Pattern further_plan(" {<group> <before>-><size> (max: <max>)}");
    if (!fact.event && order_ > 0) direction_ += (fact.at > previous_time_) - (fact.at < previous_time_);
    previous_time_ = fact.at;
    fact.kind = message.kind;
    fact.actor = message.actor;
    do {
      static_cast<Figures&>(fact) = static_cast<const Figures&>(captures);
      fact.order = order_++;
      fact.group = keep(captures.group);
      fact.name = keep(captures.name);
      fact.text = keep(trimmed(captures.text));
      fact.length = captures.length;
      if (message.repeats == Repeats::kKept) {
        push(fact);
        quiet_since_ = logs_.facts.size();
      } else {
        const auto [run, added] =
            runs_.try_emplace({fact.kind, (*fact.group).data(), (*fact.name).data(), (*fact.text).data()});
        if (!added && extend_run(run->second, fact, message.repeats)) continue;
        run->second = {logs_.facts.size(), logs_.facts.size()};
        push(fact);
      }
    } while (message.kind == kPlan && further_plan.match(captures.rest, captures));
  }

  Word keep(std::string_view text) {
    if (text.empty()) return {};
    auto kept = logs_.words->find(text);
    if (kept == logs_.words->end()) {
      logs_.word_bytes += text.size();
      limits::enforce(static_cast<int64_t>(logs_.word_bytes), limits::kLogNameBytes,
                      "bytes of names in lines about scaling", {logs_.files.back().name}, kShortenLogs);
      kept = logs_.words->emplace(text).first;
    }
    return Word(*kept);
  }

  bool extend_run(Run& run, const Fact& fact, Repeats repeats) {
    const Fact& first = logs_.facts[run.first];
    Fact& last = logs_.facts[run.last];
    if (repeats == Repeats::kFoldWhileQuiet && run.first < quiet_since_) return false;
    if (!fact.same_words(first) || fact.clock != first.clock) return false;
    if (run.first == run.last) {
      run.last = logs_.facts.size();
      push(fact);
      return true;
    }
    // Forward or backward in time, as the file goes.
    const bool goes_on = first.at <= last.at ? fact.at >= last.at : fact.at <= last.at;
    if (goes_on) last = fact;
    return goes_on || (fact.at >= std::min(first.at, last.at) && fact.at <= std::max(first.at, last.at));
  }

  void push(const Fact& fact) {
    logs_.facts.push_back(fact);
    if (logs_.facts.size() <= limits::kLogFacts) return;
    limits::enforce(static_cast<int64_t>(logs_.facts.size()), limits::kLogFacts,
                    "lines about scaling that are not repeats", {logs_.files.back().name}, kShortenLogs);
  }

  Logs& logs_;
  size_t first_fact_ = logs_.facts.size();
  size_t quiet_since_ = first_fact_;  // the position after the last fact that no run may pass
  std::unordered_map<Subject, Run, SubjectHash> runs_;
  int order_ = 0;
  Duration previous_time_{};
  int64_t direction_ = 0;  // steps forward in time, less steps back
};

}  // namespace scalerace::logs
