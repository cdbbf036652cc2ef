#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace scalerace {

// A row of RFC 4180 text, put together from its lines. Spaces may stand before a cell's opening quote.
class CsvRow {
 public:
  CsvRow() = default;
  explicit CsvRow(char separator) : separator_(separator) {}

  // Takes a line without its end. It begins a new row, unless the last one is open.
  void add_line(std::string_view line);
  // Whether a quoted cell goes on in the next line.
  bool is_open() const { return quoted_; }

  size_t size() const { return starts_.size(); }
  // Without its quotes; empty beyond the row's end.
  std::string_view operator[](size_t column) const;
  // Of its lines. Cells are kept only from those that begin within limits::kLineBytes.
  size_t bytes() const { return bytes_; }

 private:
  void take_quoted(std::string_view& line);
  void begin_cell(std::string_view& line);

  char separator_ = ',';
  std::string text_;            // of all cells
  std::vector<size_t> starts_;  // of each in that
  size_t bytes_ = 0;
  bool quoted_ = false;
};

}  // namespace scalerace
