#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "import/series/csv_layout.h"
#include "import/series/number_cell.h"
#include "import/series/table.h"
#include "import/series/time_column.h"
#include "input/suggest.h"
#include "input/text.h"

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
    TimeColumn times(file_, layout_);
    layout_.for_each_data_row(text_, file_, [&](const Row& row) {
      times.add(layout_.time_text(row), row.line);
      learn_decimal_mark(row);
    });
    auto time = times.finish(table_).begin();
    layout_.for_each_data_row(text_, file_, [&](const Row& row) { read_values(row, *time++); });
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
        Sample sample{.time = time, .line = row.line};
        if (!says_no_value(cell)) read_cell(cell, sample, column, units_[first + index]);
        column.samples.push_back(sample);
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
      Column series{std::move(name)};
      Heading heading = parse_heading(layout_.heading(column));
      if (!prefix.empty()) {
        series.name_cells = fmt::format("{}\n{}", layout_.header.cell(column), heading.stem);
        for (const size_t cell : layout_.name_columns) series.name_cells.append("\n").append(row.cell(cell));
      }
      if (!heading.unit) heading = parse_heading(prefix);
      series.unit = std::move(heading.unit);
      series.unit_in_brackets = heading.in_brackets;
      table_.add(std::move(series), {file_, row.line});
      units_.emplace_back();
    }
    return found->second;
  }

  void read_cell(std::string_view cell, Sample& sample, Column& column, std::string& base) const {
    const auto refuse = [&](std::string_view problem, std::string hint) {
      return InputError({file_, sample.line}, fmt::format("{} {}", backticked(cell), problem),
                        std::move(hint));
    };
    const std::optional<NumberCell> number = parse_number_cell(cell);
    if (!number) throw refuse("is not a number", "Write a number, or leave the cell empty.");
    if (!decimal_mark_ && number->digits.find_first_of(layout_.doubtful_marks()) != std::string::npos) {
      throw refuse("is ambiguous: no row tells whether its mark is a decimal one or groups thousands",
                   "Export the numbers unformatted, with a decimal point and commas between the cells.");
    }
    sample.value = number->value(decimal_mark_.value_or('.'));
    if (!sample.value)
      throw refuse("has another decimal mark than the rows above", "Use one mark throughout.");
    if (base.empty()) base = number->base;
    if (!number->base.empty() && number->base != base) {
      throw refuse(fmt::format("has another unit than {} above", backticked(base)),
                   "Export the numbers unformatted.");
    }
    note_unit(number->unit, sample, column);
  }

  // Under `(MiB)`, `1.2 K` is 1,200 MiB, while `1.2 GiB` and Kubernetes' `1200M` stand for themselves.
  static void note_unit(const Unit& unit, Sample& sample, Column& column) {
    sample.has_unit =
        !unit.name.empty() && (unit.factor < 1e3 || !is_one_of(unit.name, {"k", "K", "Mil", "Bil"}));
    if (!sample.has_unit) {
      column.has_bare_numbers = true;
    } else if (std::ranges::count(column.cell_units, unit.kind, &Unit::kind) == 0) {
      column.cell_units.push_back(unit);
    }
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
