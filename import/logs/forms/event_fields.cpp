#include "import/logs/forms/event_fields.h"

#include <algorithm>
#include <vector>

#include "input/text.h"

namespace scalerace::logs {
namespace {

std::optional<int> parse_count(std::string_view word) {
  if (word.ends_with(".0")) word.remove_suffix(2);
  const int count = value_of(word);
  return count >= 0 ? std::optional(count) : std::nullopt;
}

// Takes the ages and the count wherever they stand: `2h 59s 22`, or `9m53s (x3 over 14m)`.
class AgeColumns {
 public:
  bool take_column(std::string_view word) {
    if (take(word, "(x") || (ages_.size() == 2 && parse_count(word))) {
      count_ = parse_count(word).value_or(1);
      return true;
    }
    if (word.ends_with(')')) word.remove_suffix(1);
    const auto age = is_digit(word.empty() ? ' ' : word.back()) ? std::nullopt : parse_duration(word);
    if (age) ages_.push_back(*age);
    return age || word == "over";
  }

  std::optional<EventEntry> entry() const {
    if (ages_.empty()) return std::nullopt;
    return EventEntry{.first = {-std::ranges::max(ages_), Clock::kAge},
                      .last = {-std::ranges::min(ages_), Clock::kAge},
                      .count = count_};
  }

 private:
  std::vector<Duration> ages_;
  int count_ = 1;
};

}  // namespace

void EventFields::set(std::string_view key, std::string_view value) {
  if (key == "message" || key == "note") message_ = value;
  if (key == "count" || key == "deprecatedCount") count_ = parse_count(value).value_or(count_);
  if (key.ends_with("irstTimestamp") || key == "eventTime") {
    if (const auto stamp = parse_stamp(value)) first_ = stamp;
  }
  if (key.ends_with("astTimestamp") || key == "lastObservedTime") {
    if (const auto stamp = parse_stamp(value)) last_ = stamp;
  }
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
  AgeColumns ages;
  std::string_view object;
  std::string_view previous;
  skip_blanks(row);
  for (int column = 0;; ++column) {
    const std::string_view word = take_word(row);
    if (word == "Normal" || word == "Warning") break;
    if (word.empty() || column == kMostColumnsBeforeType) return std::nullopt;
    // The old table has the object's name, then its kind.
    if (is_one_of(word, {"HorizontalPodAutoscaler", "Deployment", "Node"})) object = previous;
    ages.take_column(word);
    previous = word;
  }
  take_word(row);  // the reason
  for (std::string_view rest = row; !rest.empty() && ages.take_column(take_word(rest));) row = rest;
  if (std::string_view rest = row; contains(take_word(rest), "/")) object = after_last(take_word(row), '/');
  auto event = ages.entry();
  if (!event) return std::nullopt;
  event->object = object;
  event->message = row;
  return event;
}

}  // namespace scalerace::logs
