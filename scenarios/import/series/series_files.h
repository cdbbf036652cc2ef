#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "scenarios/format/reader.h"
#include "scenarios/import/series/samples.h"

namespace scalerace::series {

// Reads each series file once, however many variants of a scenario name it. Safe in several threads.
class FileCache {
 public:
  // Its samples are in order of time. Throws InputError.
  const Table& table(const std::string& path) const;

 private:
  mutable std::mutex mutex_;
  mutable std::map<std::string, Table> tables_;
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

  const FileCache& cache_;
  Locate locate_;
  std::optional<Duration> start_;
  std::optional<Duration> earliest_;  // of the clock times
  std::optional<Duration> latest_;
  Duration latest_offset_{};
  std::set<const Column*> remarked_;
  std::vector<std::string> gaps_;
};

}  // namespace scalerace::series
