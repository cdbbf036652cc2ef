#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "checks/judgement.h"
#include "import/logs/fact.h"
#include "reports/html/activity/activity.h"
#include "reports/html/activity/log_lines.h"
#include "trace/narration.h"

namespace scalerace::html {

// Finds a series by its name in a result. It is empty if the run has no such series.
class SeriesByName {
 public:
  explicit SeriesByName(const std::vector<NamedSeries>& all) {
    for (const NamedSeries& each : all) steps_[each.name] = &each.steps;
  }
  const StepSeries& operator()(const std::string& name) const {
    static const StepSeries none;
    const auto found = steps_.find(name);
    return found == steps_.end() ? none : *found->second;
  }

 private:
  std::map<std::string_view, const StepSeries*> steps_;
};

// One run, simulated or rebuilt from logs, as the figures read it.
struct RunView {
  const Judgement& judgement;
  const Activity& activity;
  reports::TimeFormat format;
  // For a run from logs: the line of each record, and how sure a violation is.
  LogLines* lines = nullptr;
  std::function<logs::Evidence(const Violation&)> evidence_of;

  TimeAxis whole{0s, activity.duration, format};
  SeriesByName series{judgement.series};
  SeriesByName observed{activity.observed};

  const Names& names() const { return activity.names; }
  std::string who(Actor actor) const {
    return reports::who(actor, lines != nullptr ? reports::StepsOf::kLogs : reports::StepsOf::kRun);
  }
  // A record as one sentence, with its time and actor.
  std::string tell(const Record& record) const {
    return fmt::format("{} {}: {}", format(record.at), who(record.actor), narrate(record, names()));
  }
  // For a mark that shows this record. With logs, it leads to the record's line.
  Tip tip(RecordId record, std::string text) const {
    if (lines == nullptr) return {std::move(text)};
    return {text + (lines->is_inferred(record) ? " (inferred)" : ""), lines->cite(record).anchor};
  }
  Tip tip(const Record& record) const { return tip(record.id, tell(record)); }
  // What follows a record's sentence: with logs, the link to its line.
  Markup source(RecordId record) const {
    const Tip line = lines != nullptr ? lines->cite(record) : Tip();
    if (line.anchor.empty()) return {};
    return Markup("{} <a class='source' href='#{}'>{}</a>", lines->is_inferred(record) ? " (inferred)" : "",
                  line.anchor, line.text);
  }
};

}  // namespace scalerace::html
