#pragma once

#include <optional>
#include <string_view>

#include "import/csv_row.h"
#include "import/logs/entry.h"

namespace scalerace::logs {

// The CSV of CloudWatch (`@timestamp,@message`) or Grafana (`Time,Line`), a line at a time.
class CsvExport {
 public:
  // Empty unless the line names a column of times and one of messages.
  static std::optional<CsvExport> with_header(std::string_view line);

  // Empty while a quoted cell goes on. The entry lasts until the next call.
  std::optional<Entry> add_line(std::string_view line);
  bool has_open_row() const { return row_.is_open(); }

 private:
  CsvExport(char separator, size_t time_column, size_t message_column)
      : row_(separator), time_column_(time_column), message_column_(message_column) {}

  CsvRow row_;
  size_t time_column_;
  size_t message_column_;
};

}  // namespace scalerace::logs
