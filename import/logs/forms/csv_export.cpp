#include "import/logs/forms/csv_export.h"

#include <algorithm>

#include "input/text.h"

namespace scalerace::logs {

std::optional<CsvExport> CsvExport::with_header(std::string_view line) {
  constexpr size_t kLongestHeader = 1000;
  const size_t separator =
      line.size() > kLongestHeader ? std::string_view::npos : line.find_first_of(",;\t|");
  if (separator == std::string_view::npos) return std::nullopt;
  CsvRow header(line[separator]);
  header.add_line(line);
  std::optional<size_t> time;
  std::optional<size_t> message;
  for (size_t column = 0; column < header.size(); ++column) {
    const std::string title = lower_case(after_last(trimmed(header[column]), '@'));
    if (is_one_of(title, {"message", "line", "log"})) message = column;
    if (is_one_of(title, {"timestamp", "time"})) time = column;
  }
  if (!time || !message) return std::nullopt;
  return CsvExport(line[separator], *time, *message);
}

std::optional<Entry> CsvExport::add_line(std::string_view line) {
  row_.add_line(line);
  if (row_.is_open()) return std::nullopt;
  if (std::max(message_column_, time_column_) >= row_.size()) return Entry{.text = trimmed(line)};
  return Entry{.text = row_[message_column_], .stamp = parse_stamp(row_[time_column_])};
}

}  // namespace scalerace::logs
