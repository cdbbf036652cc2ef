#include "reports/html/activity/run_view.h"

#include <fmt/core.h>

#include "reports/document/words.h"
#include "trace/narration.h"

namespace scalerace::html {
namespace {

const StepSeries& series_or_none(const std::map<std::string_view, const StepSeries*>& all,
                                 const std::string& name) {
  static const StepSeries none;
  const auto found = all.find(name);
  return found == all.end() ? none : *found->second;
}

}  // namespace

RunView::RunView(const Judgement& judgement, const Activity& activity, const reports::TimeFormat& format)
    : judgement_(&judgement), activity_(&activity), whole_{0s, activity.duration, format} {
  for (const NamedSeries& each : judgement.series) series_[each.name] = &each.steps;
  for (const NamedSeries& each : activity.observed) observed_[each.name] = &each.steps;
}

const StepSeries& RunView::series(const std::string& name) const { return series_or_none(series_, name); }

const StepSeries& RunView::observed(const std::string& name) const { return series_or_none(observed_, name); }

std::string RunView::series_name(GroupId group, std::string_view measure) const {
  return fmt::format("nodeGroups.{}.{}", names().of(group), measure);
}

std::string RunView::series_name(WorkloadId workload, std::string_view measure) const {
  return fmt::format("workloads.{}.{}", names().of(workload), measure);
}

std::string RunView::who(Actor actor) const {
  return reports::who(actor, source_of ? reports::StepsOf::kLogs : reports::StepsOf::kRun);
}

std::string RunView::tell(const Record& record) const {
  return fmt::format("{} {}: {}", whole_.format(record.at), who(record.actor), narrate(record, names()));
}

}  // namespace scalerace::html
