#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "scenarios/format/scenario.h"
#include "scenarios/format/value.h"

namespace scalerace {

constexpr int kScenarioVersion = 1;

// What a series is used for, which decides the units that suit it.
enum class SeriesUse : uint8_t { kCount, kCpu, kMemory, kMetric };

// `{file: memory.csv, select: web, scale: 1Mi}`
struct SeriesReference {
  std::string file;
  std::string select;
  double scale = 1;
  bool has_scale = false;
  bool hold = false;  // it may cover little of the run
  SeriesUse use = SeriesUse::kCount;
  Location where;
};

// What a document's reader needs from outside it.
struct ReadOptions {
  std::string default_name = "scenario";
  std::optional<Duration> default_duration;
  std::function<StepSeries(const SeriesReference&)> read_series;
  // From a copy's path to its original's, so that what is ignored in all copies is reported once.
  std::map<std::string, std::string> originals;
};

// Refuses a document that is not a scenario, or is one of a newer version.
void check_is_scenario(const Value& document);

// Reads a document whose `copies` are expanded and whose manifests are merged in. Throws InputError.
Scenario read_scenario(const Value& document, const ReadOptions& options = {});

}  // namespace scalerace
