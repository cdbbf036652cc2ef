// Two passes over the rows: the first learns how the file spells dates and numbers, the second reads them.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "scenarios/format/limits.h"
#include "scenarios/format/suggest.h"
#include "scenarios/import/series/csv_layout.h"
#include "scenarios/import/series/number_cell.h"
#include "scenarios/import/series/samples.h"
#include "scenarios/import/series/time_cell.h"

namespace scalerace::series {
namespace {

class CsvReader {
 public:
  CsvReader(std::string_view text, const std::string& file)
      : text_(text), file_(file), layout_(find_layout(text, file)) {}

  Table read() && {
    for_each_row([this](const Row& row) { learn_spellings(row); });
    refuse_ambiguous_times();
    for_each_row([this](const Row& row) { read_values(row); });
    table_.offsets = form_ == TimeCell::Form::kOffset;
    return std::move(table_);
  }

 private:
  struct Example {
    std::string text;
    int line = 0;
  };

  template <class Visit>
  void for_each_row(Visit visit) const {
    CsvRows rows(text_, layout_.separator, file_);
    for (Row row; rows.next(row);) {
      // Files that were joined repeat their header.
      if (row.line >= layout_.first_line && row.cells != layout_.header.cells) visit(row);
    }
  }

  TimeCell time_of(const Row& row) const {
    const std::optional<TimeCell> time = parse_time_cell(layout_.time_text(row));
    if (time && (!form_ || (time->form == TimeCell::Form::kOffset) == (form_ == TimeCell::Form::kOffset)))
      return *time;
    throw InputError(
        {file_, row.line},
        fmt::format("{} is not a time{}", backticked(layout_.time_text(row)),
                    time ? " like those above" : ""),
        "Write it as `2024-12-14 21:39:00`, with an offset such as `+01:00` in place of a zone's name, or "
        "remove the row.");
  }

  void learn_spellings(const Row& row) {
    cells_ += std::ssize(layout_.value_columns);
    if (cells_ > limits::kSeriesPoints) {
      limits::enforce(cells_, limits::kSeriesPoints, "samples in one file", {file_, row.line},
                      "Export a coarser step, or fewer series.");
    }
    const TimeCell time = time_of(row);
    form_ = time.form;
    may_be_day_first_ = may_be_day_first_ && time.day_first;
    may_be_month_first_ = may_be_month_first_ && time.month_first;
    if (!may_be_day_first_ && !may_be_month_first_) {
      throw InputError({file_, row.line}, "some dates have the day first, and some the month",
                       "Write dates as `2024-12-14`.");
    }
    if (!two_ways_ && time.day_first != time.month_first) two_ways_ = {layout_.time_text(row), row.line};
    if (time.form == TimeCell::Form::kOffset && (!least_offset_ || *time.day_first < least_offset_->first)) {
      least_offset_ = {*time.day_first, {layout_.time_text(row), row.line}};
    }
    for (const size_t column : layout_.value_columns) {
      if (decimal_mark_) break;
      if (const std::optional<NumberCell> number = parse_number_cell(row.cell(column)))
        decimal_mark_ = number->decimal_mark();
    }
  }

  void refuse_ambiguous_times() const {
    if (two_ways_ && may_be_day_first_ && may_be_month_first_) {
      throw InputError(
          {file_, two_ways_->line},
          fmt::format("the date {} is ambiguous: no row tells whether the day or the month comes first",
                      backticked(two_ways_->text)),
          "Write dates as `2024-12-14`.");
    }
    // Day 20,000 of a spreadsheet was in 1954.
    constexpr Duration kLatestFirstOffset = 20'000s;
    if (least_offset_ && least_offset_->first >= kLatestFirstOffset &&
        parse_number_cell(least_offset_->second.text).value_or(NumberCell{.unit = "s"}).unit.empty()) {
      throw InputError(
          {file_, least_offset_->second.line},
          fmt::format("the time {} is ambiguous: it may be seconds, or a spreadsheet's number of a day",
                      backticked(least_offset_->second.text)),
          "Write times as `2024-12-14 21:39:00`, or as durations such as `90s`.");
    }
  }

  void read_values(const Row& row) {
    const TimeCell time = time_of(row);
    refuse_surplus_cells(row);
    const size_t first = columns_of(row);
    for (size_t index = 0; index < layout_.value_columns.size(); ++index) {
      Column& column = table_.columns[first + index];
      if (column.error) continue;
      try {
        const std::optional<double> value =
            value_of(row.cell(layout_.value_columns[index]), row.line, units_[first + index]);
        column.samples.push_back({may_be_day_first_ ? *time.day_first : *time.month_first, value, row.line});
      } catch (const InputError& error) {
        column.error = error;
      }
    }
  }

  void refuse_surplus_cells(const Row& row) const {
    const size_t width = layout_.header.cells.size();
    for (size_t column = width; width > 0 && column < row.cells.size(); ++column) {
      if (row.cells[column].empty()) continue;
      throw InputError({file_, row.line}, fmt::format("the row has more cells than the header's {}", width),
                       "Quote numbers that hold a comma, or separate the cells with semicolons.");
    }
  }

  // The first of the series that the row has a sample for.
  size_t columns_of(const Row& row) {
    std::string prefix;
    for (const size_t column : layout_.name_columns)
      prefix += fmt::format("{}{}", prefix.empty() ? "" : " ", row.cell(column));
    const auto [found, is_new] = first_column_.emplace(prefix, table_.columns.size());
    if (!is_new) return found->second;
    for (const size_t column : layout_.value_columns) {
      std::string name(layout_.header.cell(column));
      if (name.empty()) name = fmt::format("column {}", column + 1);
      if (!prefix.empty())
        name = layout_.value_columns.size() == 1 ? prefix : fmt::format("{} {}", prefix, name);
      table_.columns.push_back({std::move(name)});
      units_.emplace_back();
    }
    return found->second;
  }

  std::optional<double> value_of(std::string_view cell, int line, std::string& unit) const {
    if (says_no_value(cell)) return std::nullopt;
    const auto refuse = [&](std::string_view problem, std::string mend) {
      return InputError({file_, line}, fmt::format("{} {}", backticked(cell), problem), std::move(mend));
    };
    const std::optional<NumberCell> number = parse_number_cell(cell);
    if (!number) throw refuse("is not a number", "Write a number, or leave the cell empty.");
    // Where semicolons separate, a point is as often between thousands as a comma is elsewhere.
    if (!decimal_mark_ &&
        number->digits.find_first_of(layout_.separator == ';' ? ".," : ",") != std::string::npos) {
      throw refuse("is ambiguous: no row tells whether its mark is a decimal one or groups thousands",
                   "Export the numbers unformatted, with a decimal point and commas between the cells.");
    }
    const std::optional<double> value = number->value(decimal_mark_.value_or('.'));
    if (!value) throw refuse("has another decimal mark than the rows above", "Use one mark throughout.");
    if (unit.empty()) unit = number->unit;
    if (!number->unit.empty() && number->unit != unit) {
      throw refuse(fmt::format("has another unit than {} above", backticked(unit)),
                   "Export the numbers unformatted.");
    }
    return value;
  }

  std::string_view text_;
  const std::string& file_;
  CsvLayout layout_;

  int64_t cells_ = 0;
  std::optional<TimeCell::Form> form_;
  bool may_be_day_first_ = true;
  bool may_be_month_first_ = true;
  std::optional<Example> two_ways_;
  std::optional<std::pair<Duration, Example>> least_offset_;
  std::optional<char> decimal_mark_;

  Table table_;
  std::map<std::string, size_t> first_column_;  // by the text of the name columns
  std::vector<std::string> units_;              // by series
};

}  // namespace

Table read_csv(std::string_view text, const std::string& file) { return CsvReader(text, file).read(); }

}  // namespace scalerace::series
