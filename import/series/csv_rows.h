#pragma once

#include <string>
#include <string_view>

#include "import/csv_row.h"
#include "input/parse.h"

namespace scalerace::series {

struct Row {
  CsvRow cells;
  int line = 0;

  // Trimmed; empty beyond the row's end.
  std::string_view cell(size_t column) const { return trimmed(cells[column]); }
  bool is_blank_from(size_t column) const;
  bool has_cells_of(const Row& other) const;
};

// The rows of a text with any line ends, less those that are empty or start with `#`.
class CsvRows {
 public:
  CsvRows(std::string_view text, char separator, const std::string& file)
      : rest_(text), file_(file), row_{CsvRow(separator)}, comment_(row_) {}

  // Null at the end; it lasts until the next call. Throws InputError for a row above the limit.
  const Row* next();
  // The last row that started with `#`, without that mark.
  const Row& comment() const { return comment_; }

 private:
  void skip_empty_lines();
  std::string_view take_line();

  std::string_view rest_;
  const std::string& file_;
  Row row_;
  Row comment_;
  int lines_ = 0;
};

}  // namespace scalerace::series
