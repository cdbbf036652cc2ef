#include <fmt/core.h>

#include <map>

#include "scenarios/format/suggest.h"
#include "scenarios/import/series/csv_layout.h"
#include "scenarios/import/series/number_cell.h"
#include "scenarios/import/series/table.h"
#include "scenarios/import/series/time_column.h"
#include "scenarios/import/text.h"

namespace scalerace::series {
namespace {

class CsvReader {
 public:
  CsvReader(std::string_view text, const std::string& file)
      : text_(text), file_(file), layout_(find_layout(text, file)) {}

  // Counting is much quicker than reading, so a file above the limit is refused before any is done.
  Table read(const Held& held) && {
    int64_t samples = 0;
    layout_.for_each_data_row(text_, file_, [&](const Row& row) {
      held.check_samples(samples += std::ssize(layout_.value_columns), file_, row.line);
      columns_of(row);
    });
    TimeColumn times(file_);
    layout_.for_each_data_row(text_, file_, [&](const Row& row) {
      times.add(layout_.time_text(row), row.line);
      learn_decimal_mark(row);
    });
    auto time = times.times().begin();
    layout_.for_each_data_row(text_, file_, [&](const Row& row) { read_values(row, *time++); });
    table_.offsets = times.has_offsets();
    return std::move(table_);
  }

 private:
  void learn_decimal_mark(const Row& row) {
    for (const size_t column : layout_.value_columns) {
      if (decimal_mark_) return;
      if (!contains_any(row.cell(column), {".", ","})) continue;
      if (const std::optional<NumberCell> number = parse_number_cell(row.cell(column)))
        decimal_mark_ = number->decimal_mark();
    }
  }

  void read_values(const Row& row, Duration time) {
    const size_t width = layout_.header.cells.size();
    if (width > 0 && !row.is_blank_from(width)) {
      throw InputError({file_, row.line}, fmt::format("the row has more cells than the header's {}", width),
                       "Quote numbers that hold a comma, or separate the cells with semicolons.");
    }
    const size_t first = columns_of(row);
    for (size_t index = 0; index < layout_.value_columns.size(); ++index) {
      Column& column = table_.columns[first + index];
      if (column.error) continue;
      try {
        const std::string_view cell = row.cell(layout_.value_columns[index]);
        column.samples.push_back({time, value_of_cell(cell, row.line, units_[first + index]), row.line});
      } catch (const InputError& error) {
        column.error = error;
      }
    }
  }

  // The first of the series that the row has a sample for, which are added if they are new.
  size_t columns_of(const Row& row) {
    std::string prefix;
    for (const size_t column : layout_.name_columns)
      prefix.append(prefix.empty() ? "" : " ").append(row.cell(column));
    const auto [found, is_new] = first_column_.try_emplace(prefix, table_.columns.size());
    if (!is_new) return found->second;
    for (const size_t column : layout_.value_columns) {
      std::string name(layout_.header.cell(column));
      if (name.empty()) name = fmt::format("column {}", column + 1);
      if (!prefix.empty())
        name = layout_.value_columns.size() == 1 ? prefix : fmt::format("{} {}", prefix, name);
      table_.add({std::move(name)}, {file_, row.line});
      units_.emplace_back();
    }
    return found->second;
  }

  std::optional<double> value_of_cell(std::string_view cell, int line, std::string& unit) const {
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
  std::optional<char> decimal_mark_;

  Table table_;
  std::map<std::string, size_t> first_column_;  // by the text of the name columns
  std::vector<std::string> units_;              // by series
};

}  // namespace

Table read_csv(std::string_view text, const std::string& file, const Held& held) {
  return CsvReader(text, file).read(held);
}

}  // namespace scalerace::series
