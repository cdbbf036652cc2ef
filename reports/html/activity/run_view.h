#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "checks/judgement.h"
#include "import/logs/source.h"
#include "reports/html/activity/activity.h"
#include "reports/html/drawing/time_axis.h"

namespace scalerace::html {

// One run, simulated or rebuilt from logs, as the figures read it. The arguments must outlive it.
class RunView {
 public:
  RunView(const Judgement& judgement, const Activity& activity, const reports::TimeFormat& format);

  const Judgement& judgement() const { return *judgement_; }
  const Activity& activity() const { return *activity_; }
  const Names& names() const { return activity_->names; }
  const TimeAxis& whole() const { return whole_; }

  // By its name in a result. Empty if the run has no such series.
  const StepSeries& series(const std::string& name) const;
  const StepSeries& observed(const std::string& name) const;
  // Of a group or a workload, by the last part of that name.
  const StepSeries& series(auto subject, std::string_view measure) const {
    return series(series_name(subject, measure));
  }
  const StepSeries& observed(auto subject, std::string_view measure) const {
    return observed(series_name(subject, measure));
  }

  std::string who(Actor actor) const;
  // A record as one sentence, with its time and actor.
  std::string tell(const Record& record) const;

  // For a run from logs: the file and line of a record, and how sure a violation is.
  std::function<std::string(RecordId)> source_of;
  std::function<logs::Evidence(const Violation&)> evidence_of;

 private:
  std::string series_name(GroupId group, std::string_view measure) const;
  std::string series_name(WorkloadId workload, std::string_view measure) const;

  const Judgement* judgement_;
  const Activity* activity_;
  TimeAxis whole_;
  std::map<std::string_view, const StepSeries*> series_;
  std::map<std::string_view, const StepSeries*> observed_;
};

}  // namespace scalerace::html
