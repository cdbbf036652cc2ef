#include "import/series/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "input/input_file.h"
#include "input/limits.h"
#include "input/text.h"

namespace scalerace::series {
namespace {

constexpr std::string_view kExportLess = "Export a coarser step, or fewer series.";

void put_in_order(Column& column, const std::string& path) {
  std::vector<Sample>& samples = column.samples;
  std::ranges::sort(samples, {},
                    [](const Sample& one) { return std::tuple(one.time, !one.value, one.line); });
  const auto clash = std::ranges::adjacent_find(samples, [](const Sample& one, const Sample& next) {
    return one.time == next.time && next.value && one.value != next.value;
  });
  if (clash != samples.end() && !column.error) {
    column.error = InputError(
        {path, std::next(clash)->line}, fmt::format("this time has another value on line {}", clash->line),
        "Keep one of the two. Export times in UTC and with their seconds, so that none repeats.");
  }
  const auto repeats = std::ranges::unique(samples, {}, &Sample::time);
  samples.erase(repeats.begin(), repeats.end());
  samples.shrink_to_fit();
}

}  // namespace

void Table::add(Column column, const Location& where) {
  name_bytes += std::ssize(column.name);
  limits::enforce(std::ssize(columns) + 1, limits::kSeries, "series in one file", where, kExportLess);
  limits::enforce(name_bytes, limits::kSeriesNameBytes, "bytes of the series' names", where,
                  "Export fewer series, or fewer labels.");
  columns.push_back(std::move(column));
}

void Held::check_samples(int64_t samples, const std::string& file, int line) const {
  constexpr int64_t kInAll = limits::kFullSeriesFiles * limits::kSeriesPoints;
  if (samples <= limits::kSeriesPoints && samples_ + samples <= kInAll) return;
  limits::enforce(samples, limits::kSeriesPoints, "samples in one file", {file, line}, kExportLess);
  limits::enforce(samples_ + samples, kInAll, "samples in all series files", {file, line}, kExportLess);
}

void Held::add(const Table& table, const std::string& file) {
  limits::enforce(series_ + std::ssize(table.columns), limits::kFullSeriesFiles * limits::kSeries,
                  "series in all series files", {file}, kExportLess);
  limits::enforce(name_bytes_ + table.name_bytes, limits::kFullSeriesFiles * limits::kSeriesNameBytes,
                  "bytes of the names in all series files", {file}, kExportLess);
  series_ += std::ssize(table.columns);
  name_bytes_ += table.name_bytes;
  for (const Column& column : table.columns) samples_ += std::ssize(column.samples);
}

Table read_table(const std::string& path, Held& held) {
  const std::string text = read_text_file(path, limits::kSeriesBytes);
  if (text.find('\0') != std::string::npos) {
    throw InputError({path}, "this is not UTF-8 text, nor UTF-16 with a byte-order mark",
                     "Unpack it, or save it as CSV in UTF-8.");
  }
  const std::string_view content = trimmed(text);
  const bool is_json = (content.starts_with('{') && content.ends_with('}')) ||
                       (content.starts_with('[') && content.ends_with(']')) || path.ends_with(".json");
  Table table = is_json ? read_prometheus(text, path, held) : read_csv(text, path, held);
  for (Column& column : table.columns) put_in_order(column, path);
  held.add(table, path);
  return table;
}

}  // namespace scalerace::series
