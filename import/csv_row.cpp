#include "import/csv_row.h"

#include "input/limits.h"
#include "input/text.h"

namespace scalerace {

void CsvRow::add_line(std::string_view line) {
  if (!quoted_) {
    text_.clear();
    starts_.clear();
    bytes_ = 0;
  }
  const size_t text_before = text_.size();
  const size_t cells_before = starts_.size();
  const bool is_kept = bytes_ <= limits::kLineBytes;
  bytes_ += line.size() + 1;
  if (quoted_) {
    text_ += '\n';
    take_quoted(line);
  } else {
    begin_cell(line);
  }
  while (!line.empty()) {
    text_ += take_while(line, [this](char letter) { return letter != separator_; });
    if (take(line, {&separator_, 1})) begin_cell(line);
  }
  if (is_kept) return;
  text_.resize(text_before);
  starts_.resize(cells_before);
}

void CsvRow::begin_cell(std::string_view& line) {
  starts_.push_back(text_.size());
  take_any_of(line, " ");
  if (take(line, "\"")) take_quoted(line);
}

// Up to the closing quote, or else to the line's end.
void CsvRow::take_quoted(std::string_view& line) {
  while (true) {
    const auto [part, rest] = cut(line, '"');
    text_ += part;
    quoted_ = part.size() == line.size();
    line = rest;
    if (!take(line, "\"")) return;
    text_ += '"';
  }
}

std::string_view CsvRow::operator[](size_t column) const {
  if (column >= size()) return {};
  const size_t end = column + 1 < size() ? starts_[column + 1] : text_.size();
  return std::string_view(text_).substr(starts_[column], end - starts_[column]);
}

}  // namespace scalerace
