#include "import/logs/forms/events.h"

#include <algorithm>
#include <vector>

#include "input/text.h"
#include "input/yaml_reader.h"

namespace scalerace::logs {
namespace {

std::optional<int> parse_count(std::string_view word) {
  if (word.ends_with(".0")) word.remove_suffix(2);
  const int count = value_of(word);
  return count >= 0 ? std::optional(count) : std::nullopt;
}

// Takes the ages and the count wherever they stand: `2h 59s 22`, or `9m53s (x3 over 14m)`.
bool take_age_column(std::string_view word, std::vector<Duration>& ages, int& count) {
  if (take(word, "(x") || (ages.size() == 2 && parse_count(word))) {
    count = parse_count(word).value_or(1);
    return true;
  }
  if (word.ends_with(')')) word.remove_suffix(1);
  const auto age = is_digit(word.empty() ? ' ' : word.back()) ? std::nullopt : parse_duration(word);
  if (age) ages.push_back(*age);
  return age || word == "over";
}

}  // namespace

void EventFields::set(std::string_view key, std::string_view value) {
  // Gardener's event logger writes `_entry`, and the object as KIND/NAME.
  if (is_one_of(key, {"message", "note", "_entry"})) message_ = value;
  if (key == "object") object_ = after_last(value, '/');
  if (key == "count" || key == "deprecatedCount") count_ = parse_count(value).value_or(count_);
  const bool is_first = key.ends_with("irstTimestamp") || key == "eventTime";
  if (!is_first && !key.ends_with("astTimestamp") && key != "lastObservedTime") return;
  if (const auto stamp = parse_stamp(value)) (is_first ? first_ : last_) = stamp;
}

void EventFields::set(std::string_view parent, std::string_view key, std::string_view value) {
  if (parent == "series") set(key, value);
  if (key == "name" && (parent == "involvedObject" || parent == "regarding")) object_ = value;
}

std::optional<EventEntry> EventFields::entry() const {
  if (!object_ || !(first_ || last_)) return std::nullopt;
  return EventEntry{*object_, message_, first_ ? *first_ : *last_, last_ ? *last_ : *first_, count_};
}

std::optional<EventEntry> parse_event_row(std::string_view row) {
  constexpr int kMostColumnsBeforeType = 10;
  std::vector<Duration> ages;
  int count = 1;
  std::string_view object;
  std::string_view previous;
  skip_blanks(row);
  for (int column = 0;; ++column) {
    const std::string_view word = take_word(row);
    if (word == "Normal" || word == "Warning") break;
    if (word.empty() || column == kMostColumnsBeforeType) return std::nullopt;
    // The old table has the object's name, then its kind.
    if (is_one_of(word, {"HorizontalPodAutoscaler", "Deployment", "Node"})) object = previous;
    take_age_column(word, ages, count);
    previous = word;
  }
  take_word(row);  // the reason
  for (std::string_view rest = row; !rest.empty() && take_age_column(take_word(rest), ages, count);)
    row = rest;
  if (std::string_view rest = row; contains(take_word(rest), "/")) object = after_last(take_word(row), '/');
  if (ages.empty()) return std::nullopt;
  const auto [newest, oldest] = std::ranges::minmax(ages);
  return EventEntry{
      std::string(object), std::string(row), {-oldest, Clock::kAge}, {-newest, Clock::kAge}, count};
}

bool starts_event_list(std::string_view beginning) {
  const std::string_view key = cut(trimmed(beginning), ':').first;
  // Those of a List, and of a single Event.
  const bool is_known = is_one_of(
      key, {"apiVersion", "kind", "items", "metadata", "action", "count", "eventTime", "firstTimestamp",
            "involvedObject", "lastTimestamp", "message", "note", "reason", "regarding", "source", "type"});
  return (is_known || key.starts_with("---") || key.starts_with("%YAML")) &&
         contains_any(beginning, {"kind: Event", "kind: \"Event", "kind: 'Event"});
}

void read_event_list(LogStream& stream, const std::function<void(const EventEntry&, int line)>& give) {
  const auto read_event = [&](const Value& object) {
    EventFields fields;
    std::string rewritten;
    for (const auto& [key, value] : object.members()) {
      if (value.is_scalar()) fields.set(key, plain_text(value.text(), rewritten));
      for (const Member& inner : value.members()) fields.set(key, inner.key, inner.value.text());
    }
    if (const auto event = fields.entry()) give(*event, object.where().line);
  };
  std::string line;
  ByteSource rest_of_line = source_of(line);
  const auto text = [&](std::span<char> buffer) {
    if (const size_t count = rest_of_line(buffer)) return count;
    const std::optional<RawLine> next = stream.next_line();
    if (next) rest_of_line = source_of(line.assign(next->text).append("\n"));
    return rest_of_line(buffer);
  };
  visit_yaml(text, stream.name(), {read_event, [&](const Value& item, const Value&) { read_event(item); }});
}

}  // namespace scalerace::logs
