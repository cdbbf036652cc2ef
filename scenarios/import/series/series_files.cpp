#include "scenarios/import/series/series_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "scenarios/format/limits.h"
#include "scenarios/format/scalars.h"
#include "scenarios/format/words.h"

namespace scalerace::series {
namespace {

// The `file` of every series in the document.
std::vector<const Value*> named_files(const Value& document) {
  std::vector<const Value*> files;
  const auto add = [&](const Value& series) {
    if (series["file"].is_scalar()) files.push_back(series.find("file"));
  };
  for (const Value& workload : document["workloads"].items()) {
    add(workload["replicas"]);
    add(workload["load"]["cpu"]);
    add(workload["load"]["memory"]);
    for (const Member& container : workload["load"]["containers"].members()) {
      for (const Member& resource : container.value.members()) add(resource.value);
    }
    for (const Member& metric : workload["load"]["external"].members()) add(metric.value);
  }
  for (const Member& series : document["observed"]["series"].members()) add(series.value);
  return files;
}

struct Gaps {
  int count = 0;
  Duration longest{};
};

// A gap is a sample without a value, or a step half as long again as the usual one.
Gaps find_gaps(const std::vector<Sample>& samples) {
  std::vector<Duration> steps;
  for (size_t index = 1; index < samples.size(); ++index)
    steps.push_back(samples[index].time - samples[index - 1].time);
  if (steps.empty()) return {};
  const auto middle = steps.begin() + (std::ssize(steps) - 1) / 2;
  std::ranges::nth_element(steps, middle);
  Gaps gaps;
  size_t held = 0;
  for (size_t index = 1; index < samples.size(); ++index) {
    if (!samples[index].value && index + 1 < samples.size()) continue;
    const Duration step = samples[index].time - samples[held].time;
    if (index > held + 1 || !samples[held].value || !samples[index].value || step > *middle * 3 / 2) {
      ++gaps.count;
      gaps.longest = std::max(gaps.longest, step);
    }
    held = index;
  }
  return gaps;
}

int64_t scaled(const Sample& sample, const SeriesReference& reference, const std::string& path) {
  const double amount = *sample.value * reference.scale;
  const double greatest = reference.units == 1 ? std::numeric_limits<int>::max()
                                               : static_cast<double>(kLargestQuantity.milli) / 1e3;
  if (amount >= 0 && amount <= greatest) return std::llround(amount * static_cast<double>(reference.units));
  throw InputError({path, sample.line},
                   fmt::format("the value {}, once scaled, is {}", amount,
                               amount < 0 ? "negative" : fmt::format("above the limit of {}", greatest)),
                   "Check the value, and the series' `scale`.");
}

StepSeries steps_from(Duration origin, const Column& column, const SeriesReference& reference,
                      const std::string& path) {
  if (column.error) throw InputError(*column.error);
  StepSeries steps;
  for (const Sample& sample : column.samples) {
    if (!sample.value || sample.time - origin > limits::kDuration) continue;
    // Of what came before time 0, the last holds.
    const Step step{std::max(sample.time - origin, Duration{}), scaled(sample, reference, path)};
    if (step.at == 0s) steps.clear();
    if (steps.empty() || steps.back().value != step.value) steps.push_back(step);
  }
  if (!steps.empty() && column.samples.back().time >= origin) return steps;
  throw InputError(reference.where,
                   fmt::format("{} has no value in the {} days from time 0", backticked(reference.file),
                               limits::kDuration / 24h),
                   "Check `select`, and that `start` and the files' times agree.");
}

}  // namespace

const FileCache::File& FileCache::file(const std::string& path) const {
  const std::scoped_lock lock(mutex_);
  return files_.try_emplace(path, path, held_).first->second;
}

SeriesFiles::SeriesFiles(const Value& document, const FileCache& cache, Locate locate)
    : cache_(cache), locate_(std::move(locate)) {
  if (!document["start"].is_null()) start_ = read_clock_time(document["start"], "start").time_since_epoch();
  std::set<std::string> measured;
  for (const Value* file : named_files(document)) {
    const std::string path = locate_(file->text(), file->where());
    if (measured.insert(path).second) measure(cache_.file(path).table);
  }
}

void SeriesFiles::measure(const Table& table) {
  for (const Column& column : table.columns) {
    if (column.samples.empty()) continue;
    const Duration first = column.samples.front().time;
    const Duration last = column.samples.back().time;
    if (table.offsets) {
      latest_offset_ = std::max(latest_offset_, last);
    } else {
      earliest_ = std::min(earliest_.value_or(first), first);
      latest_ = std::max(latest_.value_or(last), last);
    }
  }
}

std::optional<Duration> SeriesFiles::span() const {
  const Duration span = std::max(latest_offset_, latest_ ? *latest_ - start_.value_or(*earliest_) : 0s);
  return span >= 1ms ? std::optional(span) : std::nullopt;
}

StepSeries SeriesFiles::read(const SeriesReference& reference) {
  const std::string path = locate_(reference.file, reference.where);
  const FileCache::File& file = cache_.file(path);
  const Column& column = file.selector.select(reference);
  const auto [steps, is_new] = steps_.try_emplace({&column, reference.scale, reference.units});
  if (is_new) {
    const Duration origin = file.table.offsets ? 0s : start_.value_or(earliest_.value_or(0s));
    steps->second = steps_from(origin, column, reference, path);
  }
  if (remarked_.insert(&column).second) note_gaps(column, reference);
  return steps->second;
}

void SeriesFiles::note_gaps(const Column& column, const SeriesReference& reference) {
  const Gaps gaps = find_gaps(column.samples);
  if (gaps.count == 0) return;
  gaps_.push_back(fmt::format("{}{} ({}, up to {})", reference.file,
                              reference.select.empty() ? "" : " " + reference.select,
                              count_of(gaps.count, "gap"), format_rounded(gaps.longest)));
}

void SeriesFiles::add_remarks(Scenario& scenario) const {
  if (earliest_ && !start_) {
    scenario.assumptions.push_back(fmt::format("Time 0 is {}, the earliest sample of the series files.",
                                               format_rfc3339(ClockTime(*earliest_))));
  }
  if (earliest_ && start_ && *earliest_ - *start_ >= scenario.duration) {
    scenario.warnings.push_back(fmt::format("The run ends before the series files begin, at {}.",
                                            format_rfc3339(ClockTime(*earliest_))));
  }
  if (!gaps_.empty())
    scenario.assumptions.push_back(
        fmt::format("The last value holds across each gap in {}.", list_of(gaps_)));
}

}  // namespace scalerace::series
