#include "import/logs/messages/collector.h"

#include <algorithm>

#include "input/limits.h"
#include "input/text.h"

namespace scalerace::logs {
namespace {

constexpr std::string_view kShortenLogs = "Give only the hours around the incident.";

// All others repeat a line of the same log.
bool is_told_only_by_event(MessageKind kind) {
  return kind == MessageKind::kNodeRemoved || kind == MessageKind::kSetScaled ||
         kind == MessageKind::kRescaled || kind == MessageKind::kHpaBounds ||
         kind == MessageKind::kReplicaSetScaled;
}

// These only confirm other lines, so they can be left out.
bool is_background(MessageKind kind) {
  return kind == MessageKind::kNodeSeen || kind == MessageKind::kNodeUnneeded ||
         kind == MessageKind::kRunning || kind == MessageKind::kNodeCapacity;
}

}  // namespace

Collector::Collector(const Matcher& matcher, Logs& logs)
    : matcher_(matcher),
      logs_(logs),
      logged_event_("Event(<>, Name:<name>, <>' reason: '<>' <text>"),
      further_plan_(" {<group> <before>-><size> (max: <max>)}"),
      first_fact_(logs.facts.size()),
      quiet_since_(first_fact_) {}

size_t Collector::SubjectHash::operator()(const Subject& subject) const {
  // The order of the table is never read.
  const auto address = [](Word word) { return std::hash<const void*>()((*word).data()); };
  return ((address(subject.group) * 31 + address(subject.name)) * 31 + address(subject.text)) * 31 +
         static_cast<size_t>(subject.kind);
}

bool Collector::add(const Entry& entry, Source source) {
  Captures captures;
  const bool is_event = entry.text.starts_with("Event(");
  const KnownMessage* message =
      is_event ? match_logged_event(entry.text, captures) : matcher_.match(entry.text, captures);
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

const KnownMessage* Collector::match_logged_event(std::string_view text, Captures& captures) const {
  Captures event;
  if (!logged_event_.match(text, event)) return nullptr;
  const KnownMessage* message = matcher_.match(event.text, captures);
  if (message == nullptr || !is_told_only_by_event(message->kind)) return nullptr;
  captures.name = event.name;
  return message;
}

bool Collector::add(const EventEntry& event, Source source) {
  Captures captures;
  const KnownMessage* message = matcher_.match(event.message, captures);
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

void Collector::add_match(const KnownMessage& message, Captures captures, Fact fact) {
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
    } else if (!extend_run(fact, message.repeats)) {
      runs_[{fact.kind, fact.group, fact.name, fact.text}] = {logs_.facts.size(), logs_.facts.size()};
      push(fact);
    }
  } while (message.kind == MessageKind::kPlan && further_plan_.match(captures.rest, captures));
}

bool Collector::extend_run(const Fact& fact, Repeats repeats) {
  const auto found = runs_.find({fact.kind, fact.group, fact.name, fact.text});
  if (found == runs_.end()) return false;
  Run& run = found->second;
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

Word Collector::keep(std::string_view text) {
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

void Collector::push(const Fact& fact) {
  logs_.facts.push_back(fact);
  if (logs_.facts.size() <= limits::kLogFacts) return;
  limits::enforce(static_cast<int64_t>(logs_.facts.size()), limits::kLogFacts,
                  "lines about scaling that are not repeats", {logs_.files.back().name}, kShortenLogs);
}

void Collector::finish() {
  if (direction_ >= 0) return;
  for (size_t index = first_fact_; index < logs_.facts.size(); ++index) {
    logs_.facts[index].order = -logs_.facts[index].order;
  }
}

}  // namespace scalerace::logs
