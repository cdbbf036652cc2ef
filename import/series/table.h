#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "import/series/units.h"
#include "input/fields/reading.h"

namespace scalerace::series {

struct Sample {
  Duration time{};              // since 1970, or since time 0 in a file of offsets
  std::optional<double> value;  // empty: the file says that it has none here
  int line = 0;
  bool has_unit = false;  // of its own, so that the heading's does not apply
};

struct Column {
  std::string name;
  std::string name_cells;  // that the name was joined from, each on a line
  std::vector<Sample> samples;
  std::optional<InputError> error;  // which matters only if this series is selected

  std::optional<Unit> unit;  // that its heading gives
  bool unit_in_brackets = false;
  std::vector<Unit> cell_units;  // one of each kind
  bool has_bare_numbers = false;
  bool is_counter = false;
};

// What one series file holds.
struct Table {
  std::vector<Column> columns;
  bool offsets = false;              // its times count from time 0, and are not clock times
  bool regular = false;              // it has a sample at every step where there was data
  std::vector<std::string> caveats;  // sentences about all its series, for the report
  std::string assumption;            // about its times, if one was needed
  std::string unknown_zone;          // that the time heading names, for times without an offset
  Location heading;
  int64_t name_bytes = 0;

  // Throws InputError above the limits.
  void add(Column column, const Location& where);
};

// What the files that were read before one hold, since all stay in memory. Both throw InputError.
class Held {
 public:
  // For a file that has at least so many samples.
  void check_samples(int64_t samples, const std::string& file, int line) const;
  void add(const Table& table, const std::string& file);

 private:
  int64_t samples_ = 0;
  int64_t series_ = 0;
  int64_t name_bytes_ = 0;
};

// All of these throw InputError; `file` names the text in messages.

// CSV or Prometheus JSON, with each series in order of time. It is added to `held`.
Table read_table(const std::string& path, Held& held);
Table read_csv(std::string_view text, const std::string& file, const Held& held);
Table read_prometheus(std::string_view text, const std::string& file, const Held& held);

// Where a series has values, and where its last value only holds.
struct Coverage {
  Duration step{};  // the median
  // A gap is a sample without a value, or a step half as long again as the median.
  int gaps = 0;
  Duration longest_gap{};
  Duration first{};  // of the samples with a value
  Duration last{};
  Duration covered{};  // of the run
};

// For a run from `begin` to `end`. In a `regular` series every step has a sample, so a long step lacks data;
// in another it may be a value that did not change.
Coverage coverage_of(const std::vector<Sample>& samples, bool regular, Duration begin, Duration end);

// How a column's numbers become cores, bytes, a count or a metric's values.
struct Conversion {
  double heading_factor = 1;  // for the cells without a unit of their own, before `scale`
  // Sentences for the report; empty if there is nothing to say.
  std::string assumption;
  std::string warning;
};

// Throws InputError if a unit does not suit what the series is used for.
Conversion conversion_of(const Column& column, const SeriesReference& reference);

}  // namespace scalerace::series
