#include "reports/html/run_sections.h"

#include "reports/html/figures/chain.h"
#include "reports/html/figures/figure.h"
#include "reports/html/figures/lanes.h"
#include "reports/html/figures/run_charts.h"

namespace scalerace::html {

Markup incident_section(const RunView& run, const Violation& violation) {
  const TimeAxis axis = incident_axis(violation, run);
  const Chain chain = chain_of(violation, run);
  Figure figure(axis);
  figure.mark_events(run);
  figure.mark_violations(run);
  figure.add_track(draw_incident_charts(run, violation, axis));
  add_lanes(figure, run, axis, chain);
  const std::string evidence =
      run.evidence_of ? fmt::format(" ({})", name_of(run.evidence_of(violation))) : "";
  return Markup().add("<section class='incident'><p><b class='bad'>{}</b> at {}{}: {}</p>{}{}</section>",
                      name_of(violation.check), axis.format(violation.at), evidence, violation.message,
                      figure.markup(), chain_table(chain, run));
}

Markup whole_run_figure(const RunView& run) {
  Figure figure(run.whole());
  figure.mark_events(run);
  figure.mark_violations(run);
  figure.add_track(draw_run_charts(run));
  add_lanes(figure, run, run.whole());
  return figure.markup();
}

}  // namespace scalerace::html
