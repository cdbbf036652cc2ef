#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "import/series/table.h"
#include "input/suggest.h"

namespace scalerace::series {
namespace {

using Kind = Unit::Kind;

std::string_view base_unit_of(SeriesUse use) {
  if (use == SeriesUse::kCpu) return "cores";
  return use == SeriesUse::kMemory ? "bytes" : "a count";
}

bool suits(const Unit& unit, SeriesUse use) {
  switch (use) {
    case SeriesUse::kCpu:
      return unit.kind == Kind::kCores || (unit.kind == Kind::kMultiple && unit.factor < 1e6);
    case SeriesUse::kMemory: return unit.kind == Kind::kBytes || unit.kind == Kind::kMultiple;
    case SeriesUse::kCount: return unit.kind == Kind::kCount || unit.kind == Kind::kMultiple;
    case SeriesUse::kMetric: return true;
  }
  return false;
}

std::string series_in_file(const Column& column, const SeriesReference& reference) {
  return fmt::format("{} in {}", backticked(column.name), reference.file);
}

[[noreturn]] void refuse_unit(const Unit& unit, const Column& column, const SeriesReference& reference) {
  const std::string_view base = base_unit_of(reference.use);
  throw InputError(
      reference.where,
      fmt::format("{} has the unit {}, which cannot be read as {}", series_in_file(column, reference),
                  backticked(unit.name), base),
      fmt::format("Select another series, or set `scale` to what a value of 1 stands for, as {}.{}", base,
                  unit.kind == Kind::kPercent && reference.use == SeriesUse::kCpu
                      ? " If 100% is 4 cores, that is `scale: 0.04`."
                      : ""));
}

// Grafana formats a CPU rate as `35%` of a core or as `350 ms` a second.
void check_cells(const Column& column, const SeriesReference& reference, Conversion& conversion) {
  for (const Unit& unit : column.cell_units) {
    if (suits(unit, reference.use)) continue;
    if (reference.use != SeriesUse::kCpu || (unit.kind != Kind::kPercent && unit.kind != Kind::kTime)) {
      refuse_unit(unit, column, reference);
    }
    conversion.assumption = fmt::format("For {}, {} is one core.", series_in_file(column, reference),
                                        unit.kind == Kind::kPercent ? "100%" : "1 s");
  }
}

// `scale: 1Mi` beside `(MiB)` converts the unit itself, while `scale: 2` doubles the load.
bool scale_converts(const Unit& unit, const SeriesReference& reference) {
  if (!reference.has_scale) return false;
  return reference.use == SeriesUse::kMetric || !suits(unit, reference.use) ||
         std::abs(std::log(reference.scale / unit.factor)) < std::abs(std::log(reference.scale));
}

void apply_heading(const Unit& unit, const Column& column, const SeriesReference& reference,
                   Conversion& conversion) {
  const std::string series = series_in_file(column, reference);
  if (scale_converts(unit, reference)) {
    if (unit.factor == 1) return;
    conversion.assumption = fmt::format("The numbers of {} are multiplied by `scale` only, not also by {}.",
                                        series, backticked(unit.name));
  } else if (unit.kind == Kind::kUnknown) {
    if (reference.use == SeriesUse::kMetric) return;
    conversion.warning = fmt::format(
        "{}: {} is not a known unit, so the numbers are read as {}. Set `scale` to "
        "convert them, or `scale: 1` to confirm.",
        series, backticked(unit.name), base_unit_of(reference.use));
  } else if (!suits(unit, reference.use)) {
    refuse_unit(unit, column, reference);
  } else if (unit.factor != 1) {
    conversion.heading_factor = unit.factor;
    conversion.assumption = fmt::format("The numbers of {} are in {}, so they are multiplied by {}.", series,
                                        unit.name, unit.factor);
  }
}

// No workload uses so little memory, so the numbers are in a unit that the file does not name.
void refuse_tiny_memory(const Column& column, const SeriesReference& reference) {
  constexpr double kMebibyte = 1024 * 1024;
  if (!column.cell_units.empty() || (column.unit && column.unit->kind != Kind::kUnknown)) return;
  double most = 0;
  for (const Sample& sample : column.samples) most = std::max(most, sample.value.value_or(0));
  if (most == 0 || most >= kMebibyte) return;
  throw InputError(
      reference.where,
      fmt::format("{} has no known unit, and as bytes it never reaches 1 MiB",
                  series_in_file(column, reference)),
      "Give its unit beside `file`, as in `scale: 1Mi` or `scale: 1Gi`. For bytes, set `scale: 1`.");
}

}  // namespace

Conversion conversion_of(const Column& column, const SeriesReference& reference) {
  if (column.is_counter && reference.use == SeriesUse::kCpu) {
    throw InputError(reference.where,
                     fmt::format("{} is a counter, which only grows", series_in_file(column, reference)),
                     "Query its rate, as in `rate(container_cpu_usage_seconds_total[5m])`.");
  }
  if (reference.use == SeriesUse::kMemory && !reference.has_scale) refuse_tiny_memory(column, reference);
  Conversion conversion;
  if (!reference.has_scale) check_cells(column, reference, conversion);
  // In `latency_ms` the unit is a part of the metric's name, and the HPA's target is in that unit too.
  const bool names_metric = reference.use == SeriesUse::kMetric && !column.unit_in_brackets;
  if (column.unit && column.has_bare_numbers && !names_metric) {
    apply_heading(*column.unit, column, reference, conversion);
  }
  return conversion;
}

}  // namespace scalerace::series
