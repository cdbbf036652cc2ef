#include <algorithm>

#include "reports/drill/stories.h"
#include "reports/html/activity/recorder.h"
#include "reports/html/figures/figure.h"
#include "reports/html/pages.h"

namespace scalerace::html {
namespace {

constexpr size_t kMostDrawnStories = 6;

Markup story_section(const reports::DrillStory& story, const NamedPolicy& policy) {
  const drill::Finding& finding = *story.worst;
  const Simulation simulation(*finding.scenario);
  Recorder recorder(simulation.scenario(), simulation.names());
  const RunResult replay = simulation.run(
      policy, {.seed = finding.scenario->seed, .with_causes = false, .observers = {&recorder}});
  const RunView run{
      replay.judgement, recorder.activity(), {finding.scenario->start, finding.scenario->duration}};
  Figure figure(run, run.whole);
  figure.add_track(draw_incident_charts(run, {.subject = finding.subject}, run.whole));
  Markup details;
  for (const std::string& line : story.details(false)) details.add("<li>{}</li>", line);
  return Markup("<ul>{}</ul>{}", details, figure.markup(story.headline()));
}

}  // namespace

std::string drill_page(const drill::Result& result, const NamedPolicy& policy,
                       const reports::Document& report) {
  const std::vector<reports::DrillStory> stories = reports::drill_stories(result);
  Markup sections;
  for (size_t index = 0; index < std::min(stories.size(), kMostDrawnStories); ++index)
    sections.add("<h2>{}. {}</h2>{}", index + 1, stories[index].headline(),
                 story_section(stories[index], policy));
  return frame_page("drill", result.scenario.name, sections, report, result.scenario.warnings);
}

}  // namespace scalerace::html
