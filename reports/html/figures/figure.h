#pragma once

#include <string>
#include <vector>

#include "reports/html/drawing/canvas.h"
#include "reports/html/figures/chain.h"

namespace scalerace::html {

// Tracks on one time axis. Above them stand rows of events and violations, whose bands and lines go down
// behind all of them.
class Figure {
 public:
  // It begins with a row for each sort of event. A fault is also a band.
  Figure(const RunView& run, const TimeAxis& axis);

  // A row for each check that is violated. `owner` tells the runs of a comparison apart.
  void mark_violations(const RunView& run, const std::string& owner = {});
  void mark_moment(Time at, const std::string& text);
  // A lane for each actor that did something, with its loops, actions and requests. A chain's steps stand in
  // the lanes, numbered and joined by arrows. Under the figure come a key and a note of what was folded.
  void add_lanes(const RunView& run, const Chain& chain = {});
  void add_track(const Markup& track) { tracks_.add(track); }
  void add_note(const Markup& note) { notes_.add(note); }  // under the axis

  Markup markup() const;

 private:
  void mark_occurrences(const std::vector<const Occurrence*>& occurrences, const RunView& run, bool alike);

  TimeAxis axis_;
  Canvas backdrop_;
  Canvas rows_;
  double rows_height_ = 0;
  Markup tracks_;
  Markup notes_;
};

// A strip of round times.
Markup draw_ticks(const TimeAxis& axis);

// Step charts of the node groups and workloads that violate a check or change most. Where they are many,
// their sum comes first, more are folded away, and a note counts the rest.
Markup draw_run_charts(const RunView& run);

// Step charts of the few that the violation and its causes are about.
Markup draw_incident_charts(const RunView& run, const Violation& violation, const TimeAxis& axis);

// One run's events, violations, charts and lanes.
Markup run_figure(const RunView& run, const TimeAxis& axis, const Markup& charts, const Chain& chain = {});
// A close-up of one violation: such a figure, and its steps.
Markup incident_section(const RunView& run, const Violation& violation);

}  // namespace scalerace::html
