#include "import/logs/guess/guess_scenario.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "import/logs/entries.h"
#include "import/logs/guess/scenario_builder.h"
#include "input/words.h"
#include "scenarios/format/reader.h"

namespace scalerace::guess {
namespace {

void add_head(ScenarioBuilder& builder) {
  const logs::Logs& logs = builder.history.logs;
  std::vector<std::string> files;
  for (const logs::FileSummary& file : logs.files)
    files.push_back(std::filesystem::path(file.name).filename());
  builder.comments[""] = fmt::format(
      "Written by `scalerace timeline` from {}.\n"
      "What the logs do not give is marked \"Guess\". `scalerace test` on this file shows whether it still\n"
      "does what was observed, and `scalerace compare` tries a fix on it.",
      list_of(files));
  // The last change needs time to be made in a run that is a little late.
  Time end = logs.span();
  for (const NamedSeries& series : builder.observed)
    end = std::max(end, series.steps.back().at + Observed().tolerance + 5s);
  builder.set({"duration"}, builder.time(std::chrono::ceil<std::chrono::seconds>(end)));
  if (logs.start) builder.set({"start"}, Value::string(format_rfc3339(*logs.start - builder.lead)));
}

void add_events(ScenarioBuilder& builder) {
  for (auto& [at, event] : builder.events) {
    builder.comments[fmt::format("events.{}", builder.document["events"].items().size())] =
        std::move(event.second);
    builder.document.edit("events").push_back(std::move(event.first));
  }
}

// Such as `workloads.NAME.replicas`.
std::string legal_series_name(const std::string& series) {
  const size_t begin = series.find('.') + 1;
  const size_t end = series.rfind('.');
  return series.substr(0, begin) + legal_name(series.substr(begin, end - begin)) + series.substr(end);
}

void add_observed(ScenarioBuilder& builder) {
  if (builder.observed.empty()) return;
  std::vector<Member> all;
  for (const NamedSeries& series : builder.observed) {
    std::vector<Value> points;
    for (const Step& step : series.steps) {
      Value at = points.empty() ? duration_value(0s) : builder.time(step.at);
      if (!points.empty() && points.back().items()[0] == at) points.pop_back();
      points.push_back(Value::list({std::move(at), Value::integer(step.value)}));
    }
    all.push_back({series.name, Value::list(std::move(points))});
  }
  builder.set({"observed", "series"}, Value::map(std::move(all)));
  builder.comments["observed"] =
      "What the logs show. If that was one outcome of a race, only some seeds match it: lower `share`.";
}

}  // namespace
}  // namespace scalerace::guess

std::string scalerace::guess_scenario(const logs::History& history) {
  const auto is_scaled = [](const logs::KnownWorkload& workload) { return !workload.changes.empty(); };
  if (history.targets.empty() && std::ranges::none_of(history.workloads, is_scaled)) {
    throw InputError({"--to-scenario"}, "the logs name no node group and no scaled workload",
                     "Add the autoscaler's or MCM's log, or the HPA's events.");
  }
  guess::ScenarioBuilder builder(history);
  builder.observed = logged_series(history);
  for (NamedSeries& series : builder.observed) series.name = guess::legal_series_name(series.name);
  // The keys keep this order.
  builder.set({"version"}, Value::integer(kScenarioVersion));
  builder.set({"duration"}, {});
  if (history.logs.start) builder.set({"start"}, {});
  add_controllers(builder);
  add_groups(builder);
  add_demand(builder);
  add_scaled_workloads(builder);
  add_faults(builder);
  guess::add_head(builder);
  guess::add_events(builder);
  guess::add_observed(builder);
  return to_yaml(builder.document, builder.comments);
}
