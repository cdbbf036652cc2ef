#include "scenarios/import/logs/csv_export.h"

#include <algorithm>

#include "scenarios/format/limits.h"
#include "scenarios/format/parse.h"
#include "scenarios/import/logs/text.h"

namespace scalerace::logs {

bool CsvExport::read_header(std::string_view line) {
  constexpr size_t kLongestHeader = 1000;
  const size_t separator = line.find_first_of(",;\t|");
  if (separator == std::string_view::npos || line.size() > kLongestHeader) return false;
  separator_ = line[separator];
  split(line);
  quoted_ = false;
  std::optional<size_t> message;
  time_column_.reset();
  for (size_t column = 0; column < cells_.size(); ++column) {
    const std::string title = lower_case(after_last(trimmed(cells_[column]), '@'));
    if (title == "message" || title == "line" || title == "log") message = column;
    if (title == "timestamp" || title == "time") time_column_ = column;
  }
  if (time_column_) message_column_ = message;
  return has_header();
}

std::optional<Entry> CsvExport::add_line(std::string_view line) {
  split(line);
  if (quoted_) return std::nullopt;
  if (std::max(*message_column_, *time_column_) >= cells_.size()) return Entry{.text = trimmed(line)};
  return Entry{.text = cells_[*message_column_], .stamp = parse_stamp(cells_[*time_column_])};
}

void CsvExport::split(std::string_view line) {
  // Only the first line of a message is ever matched, so the rest of a cell is not kept.
  const bool goes_on = quoted_;
  if (!goes_on) cells_.assign(1, {});
  for (bool keep = !goes_on; !line.empty();) {
    if (!quoted_ && cells_.back().empty()) {
      while (take(line, " ")) {
      }
      quoted_ = take(line, "\"");
    }
    const std::string_view part = line.substr(0, line.find(quoted_ ? '"' : separator_));
    if (keep) cells_.back() += part;
    line.remove_prefix(part.size());
    if (line.empty()) break;
    line.remove_prefix(1);
    if (!quoted_) {
      if (cells_.size() < limits::kLogColumns) cells_.emplace_back();
      keep = cells_.size() < limits::kLogColumns;
    } else if (!take(line, "\"")) {
      quoted_ = false;
    } else if (keep) {
      cells_.back() += '"';
    }
  }
}

}  // namespace scalerace::logs
