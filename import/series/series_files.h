#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "import/series/select.h"
#include "scenarios/format/scenario.h"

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

  // Without a `start`, time 0 is the earliest sample. This makes it the `start` if a CronJob goes by that.
  void set_clock_of_cron_jobs(Value& document) const;

  StepSeries read(const SeriesReference& reference);

  // Refuses a series that covers little of the run, and adds what the report must say about the rest.
  void finish(Scenario& scenario) const;

 private:
  struct Used {
    const Table* table = nullptr;
    const Column* column = nullptr;
    SeriesReference reference;
    Duration origin{};
  };

  void measure(const Table& table);
  void check_coverage(Scenario& scenario) const;

  const FileCache& cache_;
  Locate locate_;
  std::optional<Duration> start_;
  std::optional<Duration> earliest_;  // of the clock times
  std::optional<Duration> latest_;
  Duration latest_offset_{};
  // By `scale` and use too. Each of a workload's `copies` asks again.
  std::map<std::tuple<const Column*, double, bool, SeriesUse>, StepSeries> steps_;
  std::vector<Used> used_;
  std::map<const Column*, size_t> position_in_used_;
  std::set<std::string> assumptions_;
  std::set<std::string> warnings_;
};

}  // namespace scalerace::series
