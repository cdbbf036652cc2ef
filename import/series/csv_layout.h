#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "import/series/csv_rows.h"

namespace scalerace::series {

// Where a CSV file keeps what.
struct CsvLayout {
  char separator = ',';
  Row header;          // without cells if there is none
  Row units;           // a row below the header, or none
  int first_line = 0;  // of the data
  size_t time_column = 0;
  bool clock_in_next_column = false;  // the date and the time of day have a column each
  std::vector<size_t> value_columns;
  std::vector<size_t> name_columns;  // whose text tells the rows of several series apart

  // Where semicolons separate, a point is as often between thousands as a comma is elsewhere.
  std::string_view doubtful_marks() const { return separator == ';' ? ".," : ","; }
  std::string heading(size_t column) const;  // with its cell of `units` in brackets
  std::string time_text(const Row& row) const;

  void for_each_data_row(std::string_view text, const std::string& file, auto visit) const {
    for_each_row(text, separator, file, [&](const Row& row, const Row& /*comment*/) {
      // Files that were joined repeat their header.
      if (row.line >= first_line && !row.has_cells_of(header) && !row.has_cells_of(units)) visit(row);
      return true;
    });
  }
};

// From the first rows. Throws InputError.
CsvLayout find_layout(std::string_view text, const std::string& file);

}  // namespace scalerace::series
