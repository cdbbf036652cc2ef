#include "import/series/csv_rows.h"

#include <utility>

#include "input/limits.h"
#include "input/text.h"
#include "input/text_stream.h"

namespace scalerace::series {
namespace {

// Returns how many. It is much quicker than making a row of each.
int skip_empty_lines(std::string_view& text) {
  int lines = 0;
  char previous = 0;
  for (const char letter : take_while(text, [](char one) { return one == '\n' || one == '\r'; })) {
    if (letter == '\r' || previous != '\r') ++lines;
    previous = letter;
  }
  return lines;
}

std::string_view take_line(std::string_view& text) {
  std::string_view front = text.substr(0, limits::kLineBytes);
  const std::string_view line = take_while(front, [](char one) { return one != '\n' && one != '\r'; });
  text.remove_prefix(line.size());
  take(text, "\r");
  take(text, "\n");
  return line;
}

}  // namespace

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

void for_each_row(std::string_view text, char separator, const std::string& file,
                  const std::function<bool(const Row& row, const Row& comment)>& visit) {
  Row row{CsvRow(separator)};
  Row comment = row;
  for (int lines = skip_empty_lines(text); !text.empty(); lines += skip_empty_lines(text)) {
    row.line = lines + 1;
    take(text, kByteOrderMark);  // of a file that was joined to this one
    const bool is_comment = take(text, "#");
    do {
      row.cells.add_line(take_line(text));
      ++lines;
      if (row.cells.bytes() <= limits::kLineBytes) continue;
      limits::enforce(static_cast<int64_t>(row.cells.bytes()), limits::kLineBytes, "bytes in one row",
                      {file, row.line}, "Check that this is a CSV file, and that its quotes close.");
    } while (row.cells.is_open() && !text.empty());
    if (is_comment) {
      std::swap(comment, row);
    } else if (!row.is_blank_from(0) && !row.cell(0).starts_with('#') && !visit(row, comment)) {
      return;
    }
  }
}

}  // namespace scalerace::series
