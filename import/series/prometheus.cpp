// The answer of /api/v1/query_range, or its list of results alone, as promtool prints it.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "import/series/number_cell.h"
#include "import/series/table.h"
#include "input/scalars.h"
#include "input/text.h"
#include "input/yaml_reader.h"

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
  if (value.is_list() || value.is_map()) refuse_value(value, "value", "a number", std::string(kAskForRange));
  Sample sample{.time = Duration(std::llround(read_number(pair.items()[0], "time", 0, kLatestSecond) * 1e6)),
                .line = pair.where().line};
  if (says_no_value(value.text())) return sample;
  sample.value = read_number(value, "value", -HUGE_VAL, HUGE_VAL);
  return sample;
}

// A tree of the samples would take ten times their memory. So they go into `lists`, and each `values` is left
// with only its position there.
Value parse_answer(std::string_view text, const std::string& file, const Held& held,
                   std::vector<std::vector<Sample>>& lists) {
  // Each sample opens a bracket, and each result fewer than braces. That tells sooner than parsing does.
  held.check_samples(std::ranges::count(text, '[') - std::ranges::count(text, '{') - 1, file, 0);
  Value answer;
  int64_t samples = 0;
  DocumentVisitor visitor{.folded_key = "values"};
  std::vector<Sample> list;
  visitor.entry = [&](const Value& pair) {
    list.push_back(read_sample(pair));
    held.check_samples(++samples, file, list.back().line);
  };
  visitor.fold = [&] {
    lists.push_back(std::exchange(list, {}));
    return Value::list({Value::integer(std::ssize(lists) - 1)});
  };
  visitor.document = [&](Value document) {
    if (!answer.is_null())
      throw InputError(document.where(), "a second answer starts here", "Keep one answer in a file.");
    answer = std::move(document);
  };
  visit_json_text(text, file, visitor);
  return answer.is_null() ? answer.placed_at(Location{file}) : answer;
}

// Thanos, Mimir and VictoriaMetrics answer with `success` even if some of their stores did not.
std::vector<std::string> caveats_of(const Value& answer) {
  constexpr size_t kQuoted = 5;
  std::vector<std::string> caveats;
  for (const char* key : {"warnings", "infos"}) {
    for (const Value& text : answer[key].items()) {
      if (caveats.size() == kQuoted) break;
      caveats.push_back(
          fmt::format("the data may be incomplete or wrong. Prometheus said: {}.", backticked(text.text())));
    }
  }
  if (answer["isPartial"].text() == "true")
    caveats.emplace_back("the answer is marked as partial (`isPartial`).");
  return caveats;
}

// Many series share a metric's name, so `headings` keeps those that were parsed.
Column column_of(const Value& metric, std::vector<Sample> samples, std::map<std::string, Heading>& headings) {
  const std::string& name = metric["__name__"].text();
  const auto [heading, is_new] = headings.try_emplace(name);
  if (is_new) heading->second = parse_heading(name);
  return {.name = series_name(metric),
          .samples = std::move(samples),
          .unit = heading->second.unit,
          .has_bare_numbers = true,
          // A recording rule may keep the name for a rate.
          .is_counter = name.ends_with("_total") && !contains(name, ":")};
}

}  // namespace

Table read_prometheus(std::string_view text, const std::string& file, const Held& held) {
  std::vector<std::vector<Sample>> lists;
  const Value answer = parse_answer(text, file, held, lists);
  if (answer["status"].text() == "error") {
    throw InputError(answer.where(),
                     fmt::format("Prometheus answered with an error: {}", backticked(answer["error"].text())),
                     "Fix the query, and save its answer again.");
  }
  const Value& data = answer.find("data") != nullptr ? answer["data"] : answer;
  const Value& results = answer.is_list() ? answer : data["result"];
  if (results.items().empty()) {
    throw InputError(answer.where(),
                     results.is_list() ? "the query matched no series" : "this JSON has no `data.result`",
                     std::string(kAskForRange));
  }
  Table table{.regular = true, .caveats = caveats_of(answer)};
  std::map<std::string, Heading> headings;
  for (const Value& result : results.items()) {
    const std::span<const Value> position = result["values"].items();
    if (position.size() != 1) {
      throw InputError(result.where(), "a result has no `values`, as in the answer of an instant query",
                       std::string(kAskForRange));
    }
    std::vector<Sample>& list =
        lists[static_cast<size_t>(read_int(position[0], "values", 0, static_cast<int>(lists.size()) - 1))];
    table.add(column_of(result["metric"], std::move(list), headings), result.where());
  }
  return table;
}

}  // namespace scalerace::series
