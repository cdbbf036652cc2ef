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
  // It begins with a row for each sort of event, but for those that are steps of `chain`. A fault is also a
  // band.
  Figure(const RunView& run, const TimeAxis& axis, const Chain& chain = {});

  // A row for each check that is violated. `owner` tells the runs of a comparison apart.
  void mark_violations(const RunView& run, const std::string& owner = {});
  void mark_moment(Time at, const std::string& text);
  void add_track(const Markup& track) { tracks_.add(track); }
  void add_note(const Markup& note) { notes_.add(note); }  // under the axis

  // `finding` heads a saved picture of it; if it is empty, the page's verdict does.
  Markup markup(const std::string& finding = {}) const;

 private:
  void mark_occurrences(const std::vector<const Occurrence*>& occurrences, const RunView& run, bool alike);
  void draw_band(const Occurrence& occurrence);

  TimeAxis axis_;
  Canvas backdrop_;
  Markup rows_;
  Markup tracks_;
  Markup notes_;
};

// A row for each step, numbered and joined by arrows.
Markup draw_steps(const RunView& run, const TimeAxis& axis, const Chain& chain);

// A lane for each actor that did something, with its loops, actions and requests; then a key, and a note of
// what was folded. With a chain, the surroundings have a lane only if they are in it.
Markup draw_lanes(const RunView& run, const TimeAxis& axis, const Chain& chain = {});

// A strip of round times.
Markup draw_ticks(const TimeAxis& axis);

// Step charts of the node groups and workloads that violate a check or change most. Where they are many,
// their sum comes first, more are folded away, and a note counts the rest.
Markup draw_run_charts(const RunView& run);

// Step charts of the few that the violation and its causes are about.
Markup draw_incident_charts(const RunView& run, const Violation& violation, const TimeAxis& axis);

// One run's events, violations, charts and steps. Its lanes are folded away, unless it has nothing else.
Markup run_figure(const RunView& run, const TimeAxis& axis, const Markup& charts, const Chain& chain = {},
                  const std::string& finding = {});
// A close-up of one violation: such a figure, and its steps. `whose` begins the heading of its saved picture.
Markup incident_section(const RunView& run, const Violation& violation, const std::string& whose = {});

}  // namespace scalerace::html
