#include "import/series/csv_rows.h"

#include <utility>

#include "input/limits.h"
#include "input/text.h"
#include "input/text_stream.h"

namespace scalerace::series {

bool Row::is_blank_from(size_t column) const {
  while (column < cells.size() && cell(column).empty()) ++column;
  return column >= cells.size();
}

bool Row::has_cells_of(const Row& other) const {
  if (cells.size() != other.cells.size()) return false;
  size_t column = 0;
  while (column < cells.size() && cell(column) == other.cell(column)) ++column;
  return column == cells.size();
}

const Row* CsvRows::next() {
  for (skip_empty_lines(); !rest_.empty(); skip_empty_lines()) {
    row_.line = lines_ + 1;
    take(rest_, kByteOrderMark);  // of a file that was joined to this one
    const bool is_comment = take(rest_, "#");
    do {
      row_.cells.add_line(take_line());
      if (row_.cells.bytes() <= limits::kLineBytes) continue;
      limits::enforce(static_cast<int64_t>(row_.cells.bytes()), limits::kLineBytes, "bytes in one row",
                      {file_, row_.line}, "Check that this is a CSV file, and that its quotes close.");
    } while (row_.cells.is_open() && !rest_.empty());
    if (is_comment) {
      std::swap(comment_, row_);
    } else if (!row_.is_blank_from(0) && !row_.cell(0).starts_with('#')) {
      return &row_;
    }
  }
  return nullptr;
}

// Much quicker than making a row of each.
void CsvRows::skip_empty_lines() {
  const std::string_view ends =
      take_while(rest_, [](char letter) { return letter == '\n' || letter == '\r'; });
  int lines = 0;
  char previous = 0;
  for (const char letter : ends) {
    if (letter == '\r' || previous != '\r') ++lines;
    previous = letter;
  }
  lines_ += lines;
}

std::string_view CsvRows::take_line() {
  std::string_view front = rest_.substr(0, limits::kLineBytes);
  const std::string_view line =
      take_while(front, [](char letter) { return letter != '\n' && letter != '\r'; });
  rest_.remove_prefix(line.size());
  take(rest_, "\r");
  take(rest_, "\n");
  ++lines_;
  return line;
}

}  // namespace scalerace::series
