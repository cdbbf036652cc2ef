// The answer of /api/v1/query_range, or its list of results alone, as promtool prints it.
#include <fmt/format.h>

#include <cmath>

#include "scenarios/format/scalars.h"
#include "scenarios/format/yaml_reader.h"
#include "scenarios/import/series/number_cell.h"
#include "scenarios/import/series/samples.h"

namespace scalerace::series {
namespace {

constexpr std::string_view kAskForRange = "Save the answer of Prometheus' /api/v1/query_range.";

// `name{label="value"}`
std::string series_name(const Value& metric) {
  std::vector<std::string> labels;
  for (const auto& [label, value] : metric.members()) {
    if (label != "__name__") labels.push_back(fmt::format("{}=\"{}\"", label, value.text()));
  }
  return fmt::format("{}{{{}}}", metric["__name__"].text(), fmt::join(labels, ","));
}

Sample read_sample(const Value& pair) {
  if (pair.items().size() != 2)
    refuse_value(pair, "values", "a pair of a time and a value", std::string(kAskForRange));
  constexpr double kLatestSecond = 1e11;
  const Value& value = pair.items()[1];
  Sample sample{.time = Duration(std::llround(read_number(pair.items()[0], "time", 0, kLatestSecond) * 1e6)),
                .line = pair.where().line};
  // A division by zero in the query gives NaN or Inf.
  if (says_no_value(value.text()) || value.text().ends_with("Inf")) return sample;
  sample.value = read_number(value, "value", -HUGE_VAL, HUGE_VAL);
  return sample;
}

Value results_of(const Value& answer) {
  if (answer.is_list()) return answer;
  return answer.find("data") != nullptr ? answer["data"]["result"] : answer["result"];
}

}  // namespace

Table read_prometheus(std::string_view text, const std::string& file) {
  const Value answer = parse_yaml(text, file);
  if (answer["status"].text() == "error") {
    throw InputError(answer.where(),
                     fmt::format("Prometheus answered with an error: {}", backticked(answer["error"].text())),
                     "Mend the query, and save its answer again.");
  }
  const Value results = results_of(answer);
  if (results.items().empty()) {
    throw InputError(answer.where(),
                     results.is_list() ? "the query matched no series" : "this JSON has no `data.result`",
                     std::string(kAskForRange));
  }
  Table table;
  for (const Value& result : results.items()) {
    if (!result["values"].is_list()) {
      throw InputError(result.where(), "a result has no `values`, as in the answer of an instant query",
                       std::string(kAskForRange));
    }
    Column& column = table.columns.emplace_back(Column{series_name(result["metric"])});
    for (const Value& pair : result["values"].items()) column.samples.push_back(read_sample(pair));
  }
  return table;
}

}  // namespace scalerace::series
