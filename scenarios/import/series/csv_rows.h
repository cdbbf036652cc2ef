#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace scalerace::series {

struct Row {
  std::vector<std::string> cells;
  int line = 0;

  // Empty beyond the row's end.
  std::string_view cell(size_t column) const {
    return column < cells.size() ? cells[column] : std::string_view();
  }
};

// The rows of RFC 4180 text with trimmed cells, less those that are empty or start with `#`.
class CsvRows {
 public:
  CsvRows(std::string_view text, char separator, const std::string& file)
      : rest_(text), separator_(separator), file_(file) {}

  // False at the end. Throws InputError for a row above the limit.
  bool next(Row& row);

 private:
  void read_row(Row& row);
  void read_quoted(std::string& cell);

  std::string_view rest_;
  char separator_;
  const std::string& file_;
  int line_ = 1;
};

}  // namespace scalerace::series
