#include "import/logs/messages/collector.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "input/limits.h"
#include "input/text.h"

namespace scalerace::logs {
namespace {

constexpr std::string_view kShortenLogs = "Give only the hours around the incident.";

// These only confirm other lines, so they can be left out.
bool is_background(MessageKind kind) {
  return is_any(kind, kNodeSeen, kNodeUnneeded, kRunning, kNodeCapacity);
}

// The object and the message of an Event that a program logged, in the old form or the structured one.
std::optional<std::pair<std::string_view, std::string_view>> logged_event(std::string_view text,
                                                                          std::string& room) {
  static const Pattern old_form("Event(<>, Name:<name>, <>' reason: '<>' <text>");
  if (Captures event; old_form.match(text, event)) return std::pair(event.name, event.text);
  if (!take(text, "\"") || !take(text, kLoggedEventTitle) || !take(text, "\"")) return std::nullopt;
  room = field_of(text, "message").value_or("");
  std::erase(room, '\\');
  return std::pair(after_last(field_of(text, "object").value_or(""), '/'), std::string_view(room));
}

const KnownMessage* match_event(std::string_view object, std::string_view text, Captures& captures) {
  take(text, "(combined from similar events): ");
  const KnownMessage* message = match_message(text, captures);
  // The events of a scale-up are about a group, whichever object they are attached to.
  if (message != nullptr && captures.name.empty() && captures.group.empty()) captures.name = object;
  return message;
}

}  // namespace

size_t Collector::SubjectHash::operator()(const Subject& subject) const {
  const auto& [kind, group, name, text] = subject;
  const std::hash<const void*> hash;
  return ((hash(group) * 31 + hash(name)) * 31 + hash(text)) * 31 + static_cast<size_t>(kind);
}

const KnownMessage* Collector::match_entry(const Entry& entry, Captures& captures, bool& is_echo) {
  const auto event = logged_event(entry.text, rewritten_);
  is_echo = event.has_value();
  if (event) return match_event(event->first, event->second, captures);
  if (const KnownMessage* message = match_message(entry.text, captures)) return message;
  static const Pattern activity("ASG <group> scaling failed with {");
  if (activity.match(entry.text, captures)) activity_.emplace(captures.group, *entry.stamp);
  if (!entry.is_error) return nullptr;
  // A table may claim all other errors of a source file.
  rewritten_ = fmt::format("{} logged the error {}", after_last(entry.caller, '/'), entry.text);
  const KnownMessage* message = match_message(rewritten_, captures);
  return message != nullptr && message->kind == kLoopError ? message : nullptr;
}

bool Collector::add(const Entry& entry, Source source) {
  if (!entry.pid.empty()) activity_.reset();
  Captures captures;
  bool is_echo = false;
  const KnownMessage* message = match_entry(entry, captures, is_echo);
  if (message == nullptr) return true;
  if (entry.may_be_cut && captures.open_ended) return false;
  if (is_background(message->kind) && logs_.words->size() >= limits::kLogNodes &&
      !logs_.words->contains(captures.name))
    return true;
  Fact fact;
  fact.echo = is_echo;
  fact.at = entry.stamp->time;
  fact.clock = entry.stamp->clock;
  fact.source = source;
  const std::hash<std::string_view> hash;
  fact.process =
      static_cast<uint32_t>((hash(entry.pod) * 31 + hash(entry.pid)) * 31 + static_cast<size_t>(source.file));
  add_match(*message, captures, fact);
  ++logs_.files.back().used;
  return true;
}

bool Collector::add(const EventEntry& event, Source source) {
  Captures captures;
  const KnownMessage* message = match_event(event.object, event.message, captures);
  if (message == nullptr) return false;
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

// Older AWS providers print a failed activity as a struct, one field to a line.
bool Collector::continue_with(std::string_view line, Source source) {
  line = trimmed(line);
  if (!activity_ || !take(line, "StatusMessage: \"")) return false;
  const std::string text =
      fmt::format("ASG {} scaling failed with description: {}", activity_->first, before_last(line, '"'));
  return add(Entry{.text = text, .stamp = activity_->second}, source);
}

void Collector::finish() {
  if (direction_ >= 0) return;
  for (size_t index = first_fact_; index < logs_.facts.size(); ++index)
    logs_.facts[index].newest_first = true;
}

void Collector::add_match(const KnownMessage& message, Captures captures, Fact fact) {
  static const Pattern further_plan(" {<group> <before>-><size> (max: <max>)}");
  if (!fact.event && logs_.facts.size() > first_fact_)
    direction_ += (fact.at > previous_time_) - (fact.at < previous_time_);
  previous_time_ = fact.at;
  fact.kind = message.kind;
  fact.actor = message.actor;
  do {
    static_cast<Figures&>(fact) = static_cast<const Figures&>(captures);
    fact.group = keep(captures.group);
    fact.name = keep(captures.name);
    fact.text = keep(trimmed(captures.text));
    fact.length =
        std::chrono::round<Fact::Length>(std::clamp<Duration>(captures.length, 0s, Fact::Length::max()));
    fold(fact, message.repeats);
  } while (message.kind == kPlan && further_plan.match(captures.rest, captures));
}

Word Collector::keep(std::string_view text) {
  const Word word = logs_.words->keep(text);
  if (logs_.words->bytes() > limits::kLogNameBytes) {
    limits::enforce(static_cast<int64_t>(logs_.words->bytes()), limits::kLogNameBytes,
                    "bytes of names in lines about scaling", {logs_.files.back().name}, kShortenLogs);
  }
  return word;
}

void Collector::fold(const Fact& fact, Repeats repeats) {
  if (repeats == Repeats::kKept) {
    if (!quiet_runs_.empty()) decltype(quiet_runs_)().swap(quiet_runs_);
    return push(fact);
  }
  auto& runs = repeats == Repeats::kFold ? runs_ : quiet_runs_;
  const auto [run, added] =
      runs.try_emplace({fact.kind, (*fact.group).data(), (*fact.name).data(), (*fact.text).data()});
  if (!added && extend_run(run->second, fact)) return;
  const auto position = static_cast<uint32_t>(logs_.facts.size());
  run->second = {position, position};
  push(fact);
}

bool Collector::extend_run(Run& run, const Fact& fact) {
  Fact& first = logs_.facts[run.first];
  Fact& last = logs_.facts[run.last];
  if (!fact.same_words(first) || fact.clock != first.clock) return false;
  if (run.first == run.last) {
    run.last = static_cast<uint32_t>(logs_.facts.size());
    push(fact);
    return true;
  }
  // Forward or backward in time, as the file goes.
  const bool forward = first.at <= last.at;
  if (forward ? fact.at < last.at : fact.at > last.at)
    return fact.at >= std::min(first.at, last.at) && fact.at <= std::max(first.at, last.at);
  const int before = (forward ? last : first).repeats;
  last = fact;
  if (!fact.event)
    (forward ? last : first).repeats = std::min(before, std::numeric_limits<int>::max() - 1) + 1;
  return true;
}

void Collector::push(const Fact& fact) {
  logs_.facts.push_back(fact);
  if (logs_.facts.size() <= limits::kLogFacts) return;
  limits::enforce(static_cast<int64_t>(logs_.facts.size()), limits::kLogFacts,
                  "lines about scaling that are not repeats", {logs_.files.back().name}, kShortenLogs);
}

}  // namespace scalerace::logs
