#pragma once

#include <optional>
#include <string>
#include <vector>

#include "import/series/csv_layout.h"
#include "import/series/table.h"
#include "import/series/time_cell.h"

namespace scalerace::series {

// The times of a CSV file's rows. Only all of them together tell how each is meant. Throws InputError.
class TimeColumn {
 public:
  TimeColumn(const std::string& file, const CsvLayout& layout);

  void add(const std::string& text, int line);

  // The times, one for each that was added. It gives the table what they tell about the file.
  const std::vector<Duration>& finish(Table& table) const;

 private:
  struct Example {
    std::string text;
    int line = 0;
  };

  void note_number(const std::string& text, int line, Duration offset);
  [[noreturn]] void refuse_ambiguous(const Example& time, std::string_view meanings, std::string hint) const;
  void check_offsets() const;

  const std::string& file_;
  const CsvLayout& layout_;
  TimeHeading heading_;
  bool needs_unknown_zone_ = false;
  std::optional<bool> has_offsets_;
  // Each is given up at the first date that cannot be read so.
  std::optional<std::vector<Duration>> day_first_{std::in_place};
  std::optional<std::vector<Duration>> month_first_{std::in_place};
  std::optional<Example> two_ways_;
  std::optional<Example> date_or_epoch_;
  size_t dates_or_epochs_ = 0;
  // Of the offsets that are plain numbers.
  Duration least_offset_ = Duration::max();
  std::optional<Example> least_;
  std::optional<Example> maybe_thousands_;
  bool has_decimal_mark_ = false;
};

}  // namespace scalerace::series
