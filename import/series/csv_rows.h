#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "import/csv_row.h"
#include "input/text.h"

namespace scalerace::series {

struct Row {
  CsvRow cells;
  int line = 0;

  // Trimmed; empty beyond the row's end.
  std::string_view cell(size_t column) const { return trimmed(cells[column]); }
  bool is_blank_from(size_t column) const;
  bool has_cells_of(const Row& other) const;
};

// Visits the rows of a text with any line ends, less those that are empty or start with `#`, while `visit`
// returns true. `comment` is the last row that did start so, without that mark. Throws InputError for a row
// above the limit.
void for_each_row(std::string_view text, char separator, const std::string& file,
                  const std::function<bool(const Row& row, const Row& comment)>& visit);

}  // namespace scalerace::series
