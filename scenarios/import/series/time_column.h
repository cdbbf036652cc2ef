#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scenarios/import/series/time_cell.h"

namespace scalerace::series {

// The times of a CSV file's rows. Only all of them together tell how each is meant. Throws InputError.
class TimeColumn {
 public:
  explicit TimeColumn(const std::string& file) : file_(file) {}

  void add(const std::string& text, int line);

  // One for each that was added.
  const std::vector<Duration>& times() const;
  bool has_offsets() const { return has_offsets_.value_or(false); }

 private:
  struct Example {
    std::string text;
    int line = 0;
  };

  const std::string& file_;
  std::optional<bool> has_offsets_;
  // Each is given up at the first date that cannot be read so.
  std::optional<std::vector<Duration>> day_first_{std::in_place};
  std::optional<std::vector<Duration>> month_first_{std::in_place};
  std::optional<Example> two_ways_;
  Duration least_offset_ = Duration::max();
  Example least_;
};

}  // namespace scalerace::series
