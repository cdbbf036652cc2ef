#include "scenarios/import/series/time_column.h"

#include <fmt/core.h>

#include "scenarios/format/input_error.h"
#include "scenarios/format/suggest.h"
#include "scenarios/import/series/number_cell.h"

namespace scalerace::series {
namespace {

constexpr const char* kWriteIsoDates = "Write dates as `2024-12-14`.";

void extend(std::optional<std::vector<Duration>>& times, std::optional<Duration> time) {
  if (!time) times.reset();
  if (times) times->push_back(*time);
}

}  // namespace

void TimeColumn::add(const std::string& text, int line) {
  const std::optional<TimeCell> time = parse_time_cell(text);
  const bool is_offset = time && time->form == TimeCell::Form::kOffset;
  if (!time || is_offset != has_offsets_.value_or(is_offset)) {
    throw InputError(
        {file_, line}, fmt::format("{} is not a time{}", backticked(text), time ? " like those above" : ""),
        "Write it as `2024-12-14 21:39:00`, with an offset such as `+01:00` in place of a zone's name, or "
        "remove the row.");
  }
  has_offsets_ = is_offset;
  extend(day_first_, time->day_first);
  extend(month_first_, time->month_first);
  if (!day_first_ && !month_first_)
    throw InputError({file_, line}, "some dates have the day first, and some the month", kWriteIsoDates);
  if (!two_ways_ && time->day_first != time->month_first) two_ways_ = {text, line};
  if (is_offset && *time->day_first < least_offset_) {
    least_offset_ = *time->day_first;
    least_ = {text, line};
  }
}

const std::vector<Duration>& TimeColumn::times() const {
  if (two_ways_ && day_first_ && month_first_) {
    throw InputError(
        {file_, two_ways_->line},
        fmt::format("the date {} is ambiguous: no row tells whether the day or the month comes first",
                    backticked(two_ways_->text)),
        kWriteIsoDates);
  }
  // Day 20,000 of a spreadsheet was in 1954.
  constexpr Duration kLatestFirstOffset = 20'000s;
  const std::optional<NumberCell> number = parse_number_cell(least_.text);
  if (least_offset_ >= kLatestFirstOffset && number && number->unit.empty()) {
    throw InputError(
        {file_, least_.line},
        fmt::format("the time {} is ambiguous: it may be seconds, or a spreadsheet's number of a day",
                    backticked(least_.text)),
        "Write times as `2024-12-14 21:39:00`, or as durations such as `90s`.");
  }
  return day_first_ ? *day_first_ : *month_first_;
}

}  // namespace scalerace::series
