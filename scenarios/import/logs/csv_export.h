#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scenarios/import/logs/entry.h"

namespace scalerace::logs {

// The CSV of CloudWatch (`@timestamp,@message`) or Grafana (`Time,Line`), a line at a time.
class CsvExport {
 public:
  // False unless the line names a column of messages.
  bool read_header(std::string_view line);
  bool has_header() const { return message_column_.has_value(); }

  // Empty while a quoted cell goes on. The entry lasts until the next call.
  std::optional<Entry> add_line(std::string_view line);
  bool has_open_row() const { return quoted_; }

 private:
  void split(std::string_view line);

  char separator_ = ',';
  std::optional<size_t> time_column_;
  std::optional<size_t> message_column_;
  std::vector<std::string> cells_;
  bool quoted_ = false;
};

}  // namespace scalerace::logs
