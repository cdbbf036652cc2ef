#include "scenarios/import/series/csv_rows.h"

#include <algorithm>

#include "scenarios/format/limits.h"
#include "scenarios/format/parse.h"

namespace scalerace::series {

bool CsvRows::next(Row& row) {
  while (!rest_.empty()) {
    read_row(row);
    const bool blank = std::ranges::all_of(row.cells, &std::string::empty);
    if (!blank && !row.cells.front().starts_with('#')) return true;
  }
  return false;
}

void CsvRows::read_row(Row& row) {
  const size_t size_before = rest_.size();
  const auto ends_cell = [&](char letter) {
    return letter == separator_ || letter == '\n' || letter == '\r';
  };
  row.cells.clear();
  row.line = line_;
  for (bool more = true; more;) {
    std::string& cell = row.cells.emplace_back();
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    if (rest_.starts_with('"')) read_quoted(cell);
    const auto length = static_cast<size_t>(std::ranges::find_if(rest_, ends_cell) - rest_.begin());
    cell += rest_.substr(0, length);
    cell = std::string(trimmed(cell));
    rest_.remove_prefix(length);
    more = rest_.starts_with(separator_);
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<size_t>(1, rest_.size()));
    if (size_before - rest_.size() <= limits::kLineBytes) continue;
    limits::enforce(static_cast<int64_t>(size_before - rest_.size()), limits::kLineBytes, "bytes in one row",
                    {file_, row.line}, "Check that this is a CSV file, and that its quotes close.");
  }
  ++line_;
}

void CsvRows::read_quoted(std::string& cell) {
  while (rest_.starts_with('"')) {
    const size_t close = std::min(rest_.find('"', 1), rest_.size());
    const std::string_view part = rest_.substr(1, close - 1);
    line_ += static_cast<int>(std::ranges::count(part, '\n'));
    cell += part;
    rest_.remove_prefix(std::min(close + 1, rest_.size()));
    if (rest_.starts_with('"')) cell += '"';
  }
}

}  // namespace scalerace::series
