#include <algorithm>
#include <utility>

#include "analysis/timeline/late_pass.h"
#include "reports/html/activity/recorder.h"
#include "reports/html/figures/figure.h"
#include "reports/html/pages.h"
#include "reports/sections/sections.h"

namespace scalerace::html {
namespace {

constexpr size_t kMostIncidents = 3;

// A later violation that the logs prove is a better example of its check than one that is only suspected.
const Violation& best_example(const RunView& run, CheckKind check) {
  return *std::ranges::min_element(run.judgement.violations, {}, [&](const Violation& each) {
    return std::pair(each.check != check, run.evidence_of && run.evidence_of(each) != logs::Evidence::kSeen);
  });
}

// One violation of each check, then the whole run. All violations but the very first are folded away.
Markup sections_of_run(const RunView& run) {
  Markup sections;
  size_t told = 0;
  for (const Violation* first : reports::first_of_each_check(run.judgement.violations)) {
    if (++told > kMostIncidents) {
      sections.add("<p class='folded'>No close-up is drawn of {}.</p>", name_of(first->check));
      continue;
    }
    const Markup section = incident_section(run, best_example(run, first->check));
    if (told == 1) {
      sections.add("<h2>How it came about</h2>{}", section);
    } else {
      sections.add("<details><summary>How {} came about</summary>{}</details>", name_of(first->check),
                   section);
    }
  }
  return sections.add("<h2>From start to end</h2>{}<h2>Who changed the count</h2>{}",
                      run_figure(run, run.whole, draw_run_charts(run)), changes_table(run));
}

}  // namespace

std::string run_page(const SingleResult& result, const Activity& activity, const reports::Document& report) {
  const RunView run{result.run.judgement, activity, reports::time_format(result.scenario)};
  return frame_page("run", result.scenario.name, sections_of_run(run), report, result.scenario.warnings);
}

std::string timeline_page(const Timeline& timeline, const logs::LineTexts& texts,
                          const reports::Document& report) {
  const Scenario& scenario = timeline.scenario;
  Recorder recorder(scenario, timeline.names);
  timeline.trace->for_each_record([&](const Record& record) { recorder.on_record(record); });
  // Logs name only some of the machines, so a belief cannot be compared with a count of them.
  Activity activity = std::move(recorder).take_activity();
  activity.observed.clear();
  for (GroupHistory& group : activity.groups) group = {.seen_target = group.seen_target};

  Judgement judgement = timeline.judgement;
  for (Violation& violation : judgement.violations) violation = with_late_pass(violation, timeline);

  LogLines lines(timeline, texts);
  RunView run{judgement, activity, {scenario.start, scenario.duration}, &lines};
  run.evidence_of = [&](const Violation& violation) {
    return timeline.evidence.at(&violation - judgement.violations.data());
  };
  Markup sections("<div class='summary'>{}{}</div>{}", excerpt(report, "Impact"), excerpt(report, "Cause"),
                  sections_of_run(run));
  sections.add(lines.list());
  return frame_page("timeline", "Incident", sections, report);
}

}  // namespace scalerace::html
