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
  double until = 0;        // the end of the stretch that it names; in a zoom it stays in view while that is
};

// What a mark tells when it is pointed at, tapped or reached by keyboard.
struct Tip {
  std::string text;
  std::string anchor;  // of its log line in the page; may be empty
};

// With the link to the tip's log line, if it has one.
Markup linked(const Markup& mark, const Tip& tip);

// In pixels, erring on the wide side.
double text_width(std::string_view text);

// An SVG drawing as wide as the page. Across it, positions go from 0 to 1 and are written as percentages, so
// that it fits any screen and a zoom only has to widen one element. Down it, they are pixels.
// A `style` is a list of the classes in page.css.
class Canvas {
 public:
  void line(double x1, double y1, double x2, double y2, std::string_view style);
  void box(double from, double to, double y, double height, std::string_view style, const Tip& tip = {});
  // One of the shapes that the page defines: `diamond`, `ring`, `dot`, `halo`, `cross`, `flag` or `notch`.
  void symbol(std::string_view shape, double x, double y, std::string_view style, const Tip& tip = {});
  // A rule across the whole width, with its label in the left margin.
  void grid_line(double y, std::string_view label);
  // Drawings stretch with the page and with the zoom, but their text does not. So each label gets the width
  // of drawing from which on it covers no earlier label, and the style sheet shows it only from that width.
  void label(const Label& label);
  double width_needed(const Label& label) const { return box_of(label).needed; }
  // The shapes of `parts`, with one tip for all.
  void group(const Canvas& parts, std::string_view style, const Tip& tip);
  void draw(const Markup& shapes) { shapes_.add(shapes); }

  bool empty() const { return shapes_.empty(); }
  Markup svg(double height, std::string_view description) const;

 private:
  struct LabelBox {
    double x, y;
    double left, right;  // how many pixels it reaches from x
    double needed;       // the width of drawing
  };
  LabelBox box_of(const Label& label) const;

  Markup fixed_;
  Markup shapes_;
  Markup labels_;
  std::vector<LabelBox> boxes_;
};

// For a legend: a sample and its name.
Markup line_key(std::string_view style, std::string_view name);
Markup symbol_key(std::string_view shape, std::string_view style, std::string_view name);

// The shapes and the arrowhead that canvases refer to. Once in a page.
Markup shape_definitions();

}  // namespace scalerace::html
