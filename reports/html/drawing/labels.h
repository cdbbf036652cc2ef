#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reports/html/drawing/markup.h"

namespace scalerace::html {

enum class Anchor { kStart, kMiddle, kEnd };

struct Label {
  double x = 0;  // from 0 to 1
  double y = 0;  // of the baseline, in pixels
  std::string text;
  std::string_view style;  // CSS classes
  Anchor anchor = Anchor::kStart;
  double least_width = 0;  // of the drawing, below which it is left out in any case
  bool ticked = false;     // with a line at x, which shows only when the label does
};

// In pixels, erring on the wide side.
double text_width(std::string_view text);

// Drawings stretch with the page and with the zoom, but their text does not. So each label gets the width of
// drawing from which on it covers no earlier label, and the style sheet shows it only from that width.
class Labels {
 public:
  struct Box {
    double x, y;
    double left, right;  // how many pixels it reaches from x
    double needed;       // the width of drawing
  };

  // Where the label would stand if it were added now.
  Box box_of(const Label& label) const;
  void add(const Label& label);
  const Markup& markup() const { return markup_; }

 private:
  double width_needed(const Box& box) const;

  std::vector<Box> boxes_;
  Markup markup_;
};

}  // namespace scalerace::html
