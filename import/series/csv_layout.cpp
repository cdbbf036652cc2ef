#include "import/series/csv_layout.h"

#include <algorithm>
#include <span>

#include "import/series/number_cell.h"
#include "import/series/time_cell.h"
#include "input/input_error.h"
#include "input/text.h"

namespace scalerace::series {
namespace {

constexpr size_t kRowsSampled = 100;
constexpr size_t kColumnsSearchedForTime = 20;

// A plain number may be a date too, but is no sign that its column holds the times.
bool is_date(std::string_view cell) {
  if (parse_number(cell)) return false;
  const std::optional<TimeCell> time = parse_time_cell(cell);
  return time && time->form == TimeCell::Form::kCalendar;
}

// A number that is no plausible time counts too, so that it is refused and not skipped.
bool is_time(std::string_view cell) { return parse_number(cell) >= 0 || parse_time_cell(cell); }
bool is_number(std::string_view cell) { return parse_number_cell(cell).has_value(); }
bool is_text(std::string_view cell) { return !says_no_value(cell) && !is_number(cell); }

bool is_time_heading(std::string_view cell) { return time_heading_rank(cell) == 2; }
bool is_unit_of_time(std::string_view cell) { return time_heading_rank(cell) == 1; }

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
  std::optional<size_t> counted;
  std::optional<size_t> first;
  for (size_t column = 0; column < kColumnsSearchedForTime; ++column) {
    if (mostly(column, is_date)) return column;
    if (!headed && count_cells(rows, column, is_time_heading) > 0) headed = column;
    if (!counted && count_cells(rows, column, is_unit_of_time) > 0 &&
        (mostly(column, is_time) || mostly(column, is_number))) {
      counted = column;
    }
    if (!first && mostly(column, is_time)) first = column;
  }
  if (headed) return headed;
  // Beside a column of epoch times, `ms` heads values.
  const auto is_epoch = [](std::string_view cell) { return parse_number(cell) >= 1e9; };
  return counted && !mostly(first.value_or(0), is_epoch) ? counted : first;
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

// A row such as `min,MiB` or `,[GB]`.
bool holds_only_units(const Row& row) {
  for (size_t column = 0; column < row.cells.size(); ++column) {
    const std::vector<std::string_view> words = tokens_of(row.cell(column), "()[]");
    if (words.size() > 1 || (!words.empty() && words[0] != "-" && words[0] != "UTC" &&
                             unit_named(words[0]).kind == Unit::Kind::kUnknown)) {
      return false;
    }
  }
  return true;
}

// Of the rows above the data. `named` is the one whose time column has a known heading, if any.
void find_header(std::span<const Row> above, const Row* named, const Row& comment, CsvLayout& layout) {
  if (above.size() > 1 && &above.back() != named && holds_only_units(above.back()) &&
      (named != nullptr || above[above.size() - 2].cells.size() == above.back().cells.size())) {
    layout.units = above.back();
    above = above.first(above.size() - 1);
  }
  if (named != nullptr) {
    layout.header = *named;
  } else if (!above.empty() && above.back().cells.size() > 1) {
    layout.header = above.back();
  } else {
    layout.header = comment;
  }
}

struct Candidate {
  CsvLayout layout;
  ptrdiff_t timed_rows = 0;
};

std::optional<Candidate> try_separator(std::string_view text, char separator, const std::string& file) {
  std::vector<Row> rows;
  Row comment;  // numpy and gnuplot write the header as one
  for_each_row(text, separator, file, [&](const Row& row, const Row& above) {
    if (rows.empty() && above.cells.size() == row.cells.size() && !is_time(above.cell(0))) comment = above;
    rows.push_back(row);
    return rows.size() < kRowsSampled;
  });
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
  if (heading != rows.end()) first = std::find_if(std::next(heading), first, has_digit);
  find_header({rows.begin(), first}, heading != rows.end() ? &*heading : nullptr, comment, layout);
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

std::string CsvLayout::heading(size_t column) const {
  std::string text(header.cell(column));
  const std::vector<std::string_view> unit = tokens_of(units.cell(column), "()[]-");
  return unit.empty() ? text : text.append(" (").append(unit.front()).append(")");
}

std::string CsvLayout::time_text(const Row& row) const {
  std::string text(row.cell(time_column));
  return clock_in_next_column ? text + " " + std::string(row.cell(time_column + 1)) : text;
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
