#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "scenarios/format/reader.h"
#include "scenarios/import/series/select.h"

namespace scalerace::series {

// Reads each series file once, however many variants of a scenario name it. Safe in several threads.
class FileCache {
 public:
  struct File {
    File(const std::string& path, Held& held) : table(read_table(path, held)) {}

    Table table;
    Selector selector{table};
  };

  // Throws InputError.
  const File& file(const std::string& path) const;

 private:
  mutable std::mutex mutex_;
  mutable std::map<std::string, File> files_;
  mutable Held held_;
};

// The series files that one scenario document names, on one axis of time.
class SeriesFiles {
 public:
  // Where the file that a document names is.
  using Locate = std::function<std::string(const std::string& file, const Location& where)>;

  SeriesFiles(const Value& document, const FileCache& cache, Locate locate);

  // From time 0 to the last sample; empty without files.
  std::optional<Duration> span() const;

  StepSeries read(const SeriesReference& reference);

  // Gaps, and what time 0 is.
  void add_remarks(Scenario& scenario) const;

 private:
  void measure(const Table& table);
  void note_gaps(const Column& column, const SeriesReference& reference);

  const FileCache& cache_;
  Locate locate_;
  std::optional<Duration> start_;
  std::optional<Duration> earliest_;  // of the clock times
  std::optional<Duration> latest_;
  Duration latest_offset_{};
  // By scale and units too. Each of a workload's `copies` asks again.
  std::map<std::tuple<const Column*, double, int64_t>, StepSeries> steps_;
  std::set<const Column*> remarked_;
  std::vector<std::string> gaps_;
};

}  // namespace scalerace::series
