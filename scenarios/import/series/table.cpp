#include "scenarios/import/series/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "scenarios/format/input_file.h"
#include "scenarios/format/limits.h"
#include "scenarios/format/parse.h"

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
}

}  // namespace

void Table::add(Column column, const Location& where) {
  name_bytes += std::ssize(column.name);
  limits::enforce(std::ssize(columns) + 1, limits::kSeries, "series in one file", where, kExportLess);
  limits::enforce(name_bytes, limits::kSeriesNameBytes, "bytes of the series' names", where,
                  "Export fewer series, or fewer labels.");
  columns.push_back(std::move(column));
}

void enforce_sample_limit(int64_t samples, const std::string& file, int line) {
  if (samples <= limits::kSeriesPoints) return;
  limits::enforce(samples, limits::kSeriesPoints, "samples in one file", {file, line}, kExportLess);
}

Table read_table(const std::string& path) {
  const std::string text = read_text_file(path, limits::kSeriesBytes);
  if (text.find('\0') != std::string::npos) {
    throw InputError({path}, "this is not UTF-8 text, nor UTF-16 with a byte-order mark",
                     "Unpack it, or save it as CSV in UTF-8.");
  }
  const std::string_view content = trimmed(text);
  const bool is_json = (content.starts_with('{') && content.ends_with('}')) ||
                       (content.starts_with('[') && content.ends_with(']')) || path.ends_with(".json");
  Table table = is_json ? read_prometheus(text, path) : read_csv(text, path);
  for (Column& column : table.columns) put_in_order(column, path);
  return table;
}

}  // namespace scalerace::series
