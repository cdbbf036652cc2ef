#include "import/series/time_column.h"

#include <fmt/core.h>

#include "import/series/number_cell.h"
#include "input/suggest.h"
#include "input/text.h"

namespace scalerace::series {
namespace {

constexpr const char* kWriteIsoDates = "Write dates as `2024-12-14`.";

void extend(std::optional<std::vector<Duration>>& times, std::optional<Duration> time) {
  if (!time) times.reset();
  if (times) times->push_back(*time);
}

}  // namespace

TimeColumn::TimeColumn(const std::string& file, const CsvLayout& layout)
    : file_(file),
      layout_(layout),
      heading_(parse_time_heading(plain_heading(layout.heading(layout.time_column)))) {}

void TimeColumn::add(const std::string& text, int line) {
  // Among offsets, `20101020` is one too.
  const std::optional<TimeCell> time = has_offsets_.value_or(false) && !heading_.seconds
                                           ? parse_time_cell(text, {.seconds = 1})
                                           : parse_time_cell(text, heading_);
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
  if (!needs_unknown_zone_ && !heading_.unknown.empty() && !is_one_of(heading_.unknown, {"month", "year"})) {
    TimeHeading shifted = heading_;
    shifted.zone += 1h;
    const TimeCell other = parse_time_cell(text, shifted).value_or(*time);
    needs_unknown_zone_ =
        !is_offset && (other.day_first != time->day_first || other.month_first != time->month_first);
  }
  if (time->may_be_date && dates_or_epochs_++ == 0) date_or_epoch_ = {text, line};
  if (is_offset && is_digit(text.back())) note_number(text, line, time->day_first.value_or(0s));
}

void TimeColumn::note_number(const std::string& text, int line, Duration offset) {
  const bool is_padded =
      text.starts_with('0') && (text.size() == 4 || text.size() == 6) && value_of(text) >= 100;
  if (is_padded && !heading_.seconds) {
    refuse_ambiguous({text, line}, "it may be seconds, or a time of day",
                     "Write times as `2024-12-14 08:00`, or name the unit in the heading, as in `t (s)`.");
  }
  if (offset < least_offset_) {
    least_offset_ = offset;
    least_ = {text, line};
  }
  if (has_decimal_mark_ || text.find_first_of(layout_.doubtful_marks()) == std::string::npos) return;
  has_decimal_mark_ = NumberCell{text}.decimal_mark().has_value();
  if (!maybe_thousands_) maybe_thousands_ = {text, line};
}

void TimeColumn::refuse_ambiguous(const Example& time, std::string_view meanings, std::string hint) const {
  throw InputError({file_, time.line},
                   fmt::format("the time {} is ambiguous: {}", backticked(time.text), meanings),
                   std::move(hint));
}

void TimeColumn::check_offsets() const {
  if (!least_) return;
  if (!heading_.unknown.empty() && !heading_.seconds) {
    throw InputError({file_, layout_.header.line},
                     fmt::format("{} is not a known unit of time", backticked(heading_.unknown)),
                     "Name the time column as in `t (min)`, with ms, s, min, h or d.");
  }
  if (maybe_thousands_ && !has_decimal_mark_) {
    refuse_ambiguous(*maybe_thousands_, "its mark may be a decimal one, or group thousands",
                     "Export the times unformatted.");
  }
  // Day 20,000 of a spreadsheet was in 1954, and 1e9 seconds after 1970 in 2001.
  const double least = to_seconds(least_offset_) / heading_.seconds.value_or(1);
  if (least < (heading_.seconds ? 1e9 : 20'000)) return;
  refuse_ambiguous(*least_,
                   heading_.seconds ? "it may be an offset in the heading's unit, or an epoch time in another"
                                    : "it may be seconds, or a spreadsheet's number of a day",
                   "Write times as `2024-12-14 21:39:00`, or as durations such as `90s`.");
}

const std::vector<Duration>& TimeColumn::finish(Table& table) const {
  if (two_ways_ && day_first_ && month_first_) {
    throw InputError(
        {file_, two_ways_->line},
        fmt::format("the date {} is ambiguous: no row tells whether the day or the month comes first",
                    backticked(two_ways_->text)),
        kWriteIsoDates);
  }
  const std::vector<Duration>& times = day_first_ ? *day_first_ : *month_first_;
  if (date_or_epoch_ && 2 * dates_or_epochs_ > times.size()) {
    refuse_ambiguous(*date_or_epoch_, "it may be a date with its hour, or seconds since 1970",
                     "Name the time column `date` or `epoch`, or write times as `2024-12-14 08:00`.");
  }
  check_offsets();
  table.offsets = has_offsets_.value_or(false);
  table.heading = {file_, layout_.header.line};
  if (needs_unknown_zone_) table.unknown_zone = heading_.unknown;
  const std::string heading = layout_.heading(layout_.time_column);
  if (least_ && !heading_.seconds && !is_one_of(lower_case(heading), {"", "t", "time", "ts", "timestamp"})) {
    table.assumption = fmt::format(
        "the numbers under {} are read as seconds. Name another unit as in `t (min)`.", backticked(heading));
  }
  return times;
}

}  // namespace scalerace::series
