#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "scenarios/import/series/csv_rows.h"

namespace scalerace::series {

// Where a CSV file keeps what.
struct CsvLayout {
  char separator = ',';
  Row header;          // without cells if there is none
  int first_line = 0;  // of the data
  size_t time_column = 0;
  bool clock_in_next_column = false;  // the date and the time of day have a column each
  std::vector<size_t> value_columns;
  std::vector<size_t> name_columns;  // whose text tells the rows of several series apart

  std::string time_text(const Row& row) const;
  void for_each_data_row(std::string_view text, const std::string& file,
                         const std::function<void(const Row&)>& visit) const;
};

// From the first rows. Throws InputError.
CsvLayout find_layout(std::string_view text, const std::string& file);

}  // namespace scalerace::series
