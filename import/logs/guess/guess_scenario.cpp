#include "import/logs/guess/guess_scenario.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "import/logs/entries.h"
#include "import/logs/guess/draft.h"
#include "input/words.h"
#include "scenarios/format/reader.h"

namespace scalerace::guess {
namespace {

void add_head(Draft& draft) {
  const logs::Logs& logs = draft.history.logs;
  std::vector<std::string> files;
  for (const logs::FileSummary& file : logs.files)
    files.push_back(std::filesystem::path(file.name).filename());
  draft.comments[""] = fmt::format(
      "Written by `scalerace timeline` from {}.\n"
      "What the logs do not give is marked \"Guess\". `scalerace test` on this file tells whether it still\n"
      "does what was observed, and `scalerace compare` tries a cure on it.",
      list_of(files));
  // The last change needs time to be made in a run that is a little late.
  Time end = logs.span();
  for (const NamedSeries& series : draft.observed)
    end = std::max(end, series.steps.back().at + Observed().tolerance + 5s);
  draft.set({"duration"}, draft.time(std::chrono::ceil<std::chrono::seconds>(end)));
  if (logs.start) draft.set({"start"}, Value::string(format_rfc3339(*logs.start - draft.lead)));
}

void add_events(Draft& draft) {
  for (auto& [at, event] : draft.events) {
    draft.comments[fmt::format("events.{}", draft.document["events"].items().size())] =
        std::move(event.second);
    draft.document.edit("events").push_back(std::move(event.first));
  }
}

// Such as `workloads.NAME.replicas`.
std::string legal_series_name(const std::string& series) {
  const size_t begin = series.find('.') + 1;
  const size_t end = series.rfind('.');
  return series.substr(0, begin) + legal_name(series.substr(begin, end - begin)) + series.substr(end);
}

void add_observed(Draft& draft) {
  if (draft.observed.empty()) return;
  std::vector<Member> all;
  for (const NamedSeries& series : draft.observed) {
    std::vector<Value> points;
    for (const Step& step : series.steps) {
      Value at = points.empty() ? duration_value(0s) : draft.time(step.at);
      if (!points.empty() && points.back().items()[0] == at) points.pop_back();
      points.push_back(Value::list({std::move(at), Value::integer(step.value)}));
    }
    all.push_back({series.name, Value::list(std::move(points))});
  }
  draft.set({"observed", "series"}, Value::map(std::move(all)));
  draft.comments["observed"] =
      "What the logs show. If that was one outcome of a race, only some seeds meet it: lower `share`.";
}

}  // namespace
}  // namespace scalerace::guess

std::string scalerace::guess_scenario(const logs::History& history) {
  const auto is_scaled = [](const logs::KnownWorkload& workload) { return !workload.changes.empty(); };
  if (history.targets.empty() && std::ranges::none_of(history.workloads, is_scaled)) {
    throw InputError({"--to-scenario"}, "the logs name no node group and no scaled workload",
                     "Add the autoscaler's or MCM's log, or the HPA's events.");
  }
  guess::Draft draft(history);
  draft.observed = logged_series(history);
  for (NamedSeries& series : draft.observed) series.name = guess::legal_series_name(series.name);
  // The keys keep this order.
  draft.set({"version"}, Value::integer(kScenarioVersion));
  draft.set({"duration"}, {});
  if (history.logs.start) draft.set({"start"}, {});
  add_controllers(draft);
  add_groups(draft);
  add_demand(draft);
  add_scaled_workloads(draft);
  add_faults(draft);
  guess::add_head(draft);
  guess::add_events(draft);
  guess::add_observed(draft);
  return to_yaml(draft.document, draft.comments);
}
