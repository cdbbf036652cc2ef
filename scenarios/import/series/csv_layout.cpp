#include "scenarios/import/series/csv_layout.h"

#include <algorithm>
#include <span>

#include "scenarios/format/input_error.h"
#include "scenarios/format/parse.h"
#include "scenarios/import/series/number_cell.h"
#include "scenarios/import/series/time_cell.h"
#include "scenarios/import/text.h"

namespace scalerace::series {
namespace {

constexpr size_t kRowsSampled = 100;
constexpr size_t kColumnsSearchedForTime = 20;

bool is_date(std::string_view cell) {
  const std::optional<TimeCell> time = parse_time_cell(cell);
  return time && time->form == TimeCell::Form::kCalendar;
}

bool is_time(std::string_view cell) { return parse_time_cell(cell).has_value(); }
bool is_number(std::string_view cell) { return parse_number_cell(cell).has_value(); }
bool is_text(std::string_view cell) { return !says_no_value(cell) && !is_number(cell); }

bool is_time_heading(std::string_view cell) {
  return is_one_of(lower_case(cell), {"time", "timestamp", "ts", "date", "datetime", "epoch", "seconds"});
}

template <class Test>
ptrdiff_t count_cells(std::span<const Row> rows, size_t column, Test test) {
  return std::ranges::count_if(rows, [&](const Row& row) { return test(row.cell(column)); });
}

// The column with dates, else one headed as a time, else the first with numbers. The later rows decide, as a
// title may hold a date too.
std::optional<size_t> find_time_column(std::span<const Row> rows) {
  const std::span<const Row> later = rows.subspan(rows.size() - (rows.size() + 3) / 4);
  const auto mostly = [&](size_t column, auto test) {
    return 2 * count_cells(later, column, test) >= std::ssize(later);
  };
  std::optional<size_t> headed;
  std::optional<size_t> first;
  for (size_t column = 0; column < kColumnsSearchedForTime; ++column) {
    if (mostly(column, is_date)) return column;
    if (!headed && count_cells(rows, column, is_time_heading) > 0) headed = column;
    if (!first && mostly(column, is_time)) first = column;
  }
  return headed ? headed : first;
}

// A column's kind is that of most of its cells, so that one bad cell is refused and not taken for a name.
void classify_columns(std::span<const Row> data, CsvLayout& layout) {
  const bool headed = layout.header.cells.size() > 0;
  size_t width = layout.header.cells.size();
  if (!headed)
    width = std::ranges::max(data, {}, [](const Row& row) { return row.cells.size(); }).cells.size();
  for (size_t column = 0; column < width; ++column) {
    if (column == layout.time_column || (column == layout.time_column + 1 && layout.clock_in_next_column))
      continue;
    const ptrdiff_t numbers = count_cells(data, column, is_number);
    // Without a heading: a data frame's row numbers, or what a trailing separator leaves.
    if (layout.header.cell(column).empty() &&
        (column < layout.time_column ? headed
                                     : count_cells(data, column, says_no_value) == std::ssize(data))) {
      continue;
    }
    (count_cells(data, column, is_text) > numbers ? layout.name_columns : layout.value_columns)
        .push_back(column);
  }
}

struct Candidate {
  CsvLayout layout;
  ptrdiff_t timed_rows = 0;
};

std::optional<Candidate> try_separator(std::string_view text, char separator, const std::string& file) {
  std::vector<Row> rows;
  CsvRows reader(text, separator, file);
  for (const Row* row = nullptr; rows.size() < kRowsSampled && (row = reader.next()) != nullptr;)
    rows.push_back(*row);
  const std::optional<size_t> time_column = rows.empty() ? std::nullopt : find_time_column(rows);
  if (!time_column) return std::nullopt;

  CsvLayout layout{.separator = separator, .time_column = *time_column};
  const auto is_data = [&](const Row& row) {
    return is_time(row.cell(*time_column)) && row.cells.size() > 1;
  };
  const auto is_header = [&](const Row& row) { return is_time_heading(row.cell(*time_column)); };
  const auto heading = std::ranges::find_if(rows, is_header);
  auto first = std::find_if(heading != rows.end() ? heading : rows.begin(), rows.end(), is_data);
  if (first == rows.end()) return std::nullopt;
  // Below a known heading everything is data, so that a first row with a bad time is refused, not skipped.
  const auto has_digit = [&](const Row& row) {
    return row.cell(*time_column).find_first_of("0123456789") != std::string::npos && row.cells.size() > 1;
  };
  if (heading != rows.end()) {
    first = std::find_if(std::next(heading), first, has_digit);
    layout.header = *heading;
  } else if (first != rows.begin() && std::prev(first)->cells.size() > 1) {
    layout.header = *std::prev(first);
  }
  layout.first_line = first->line;
  const std::string_view next_cell = first->cell(*time_column + 1);
  layout.clock_in_next_column = contains(next_cell, ":") && is_date(std::string(first->cell(*time_column)) +
                                                                    " " + std::string(next_cell));
  const std::span<const Row> data(first, rows.end());
  classify_columns(data, layout);
  if (layout.value_columns.empty()) return std::nullopt;
  return Candidate{std::move(layout), std::ranges::count_if(data, is_data)};
}

}  // namespace

std::string CsvLayout::time_text(const Row& row) const {
  std::string text(row.cell(time_column));
  return clock_in_next_column ? text + " " + std::string(row.cell(time_column + 1)) : text;
}

void CsvLayout::for_each_data_row(std::string_view text, const std::string& file,
                                  const std::function<void(const Row&)>& visit) const {
  CsvRows rows(text, separator, file);
  while (const Row* row = rows.next()) {
    // Files that were joined repeat their header.
    if (row->line >= first_line && !row->has_cells_of(header)) visit(*row);
  }
}

CsvLayout find_layout(std::string_view text, const std::string& file) {
  std::optional<Candidate> best;
  // A comma comes last, since it may be a decimal mark between the others.
  for (const char separator : {'\t', ';', '|', ','}) {
    std::optional<Candidate> candidate = try_separator(text, separator, file);
    if (candidate && (!best || candidate->timed_rows > best->timed_rows)) best = std::move(candidate);
  }
  if (best) return std::move(best->layout);
  throw InputError({file, 1}, "no rows of a time and a number were found",
                   "Give rows such as `2024-12-14 21:39:00,1.5`, separated by commas, semicolons or tabs.");
}

}  // namespace scalerace::series
