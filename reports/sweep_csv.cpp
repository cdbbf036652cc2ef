#include <fmt/core.h>

#include "input/parse.h"
#include "reports/document/escape.h"
#include "reports/results.h"

namespace scalerace::reports {
namespace {

// A negative number stays a number.
std::string csv_value(const std::string& value) { return parse_number(value) ? value : escape_csv(value); }

}  // namespace

std::string csv(const SweepResult& result) {
  std::string text;
  for (const Axis& axis : result.axes) text += escape_csv(axis.path) + ",";
  for (const Metric metric : all_of<Metric>()) text += fmt::format("{0},{0}Max,", name_of(metric));
  text += "runs,violatingRuns,meets,pareto,cheapest\n";
  const Ranking ranking = rank(result);
  for (size_t position = 0; position < ranking.standings.size(); ++position) {
    const Standing& standing = ranking.standings[position];
    const SweepPoint& point = result.points[standing.point];
    for (const std::string& value : point.values) text += csv_value(value) + ",";
    for (const Spread& spread : point.tally.metrics) {
      text += spread.empty() ? ",," : fmt::format("{:.10g},{:.10g},", spread.median(), spread.greatest());
    }
    text += fmt::format("{},{},{},{},{}\n", point.tally.runs, point.tally.violating.seeds,
                        standing.unmet.empty(), standing.pareto, ranking.cheapest == position);
  }
  return text;
}

}  // namespace scalerace::reports
