#pragma once

#include <string>
#include <vector>

#include "reports/html/activity/run_view.h"
#include "reports/html/drawing/canvas.h"

namespace scalerace::html {

// Tracks on one time axis. Above them stand rows of events and violations, whose bands and lines go down
// behind all of them.
class Figure {
 public:
  explicit Figure(const TimeAxis& axis) : axis_(axis) {}

  // A row for each sort of event. A fault is also a band.
  void mark_events(const RunView& run);
  // A row for each check that is violated. `owner` tells the runs of a comparison apart.
  void mark_violations(const RunView& run, const std::string& owner = {});
  void mark_moment(Time at, const std::string& text);
  void add_track(const Markup& track) { tracks_.add("{}", track); }
  void add_note(const Markup& note) { notes_.add("{}", note); }  // under the axis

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

}  // namespace scalerace::html
