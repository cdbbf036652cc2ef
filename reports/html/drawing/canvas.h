#pragma once

#include <string_view>

#include "reports/html/drawing/labels.h"
#include "reports/html/drawing/markup.h"

namespace scalerace::html {

// An SVG drawing as wide as the page. Across it, positions go from 0 to 1 and are written as percentages, so
// that it fits any screen and a zoom only has to widen one element. Down it, they are pixels.
// A `style` is a list of the classes in page.css, and a `tip` is shown on hovering.
class Canvas {
 public:
  void bar(double from, double to, double y, std::string_view style, std::string_view tip = {});
  void line(double x1, double y1, double x2, double y2, std::string_view style, std::string_view tip = {});
  void box(double from, double to, double y, double height, std::string_view style,
           std::string_view tip = {});
  // One of the shapes that the page defines: `diamond`, `ring`, `dot`, `halo`, `cross`, `flag` or `notch`.
  void symbol(std::string_view shape, double x, double y, std::string_view style, std::string_view tip = {});
  // A numbered disc, above everything else.
  void badge(size_t number, double x, double y, std::string_view style);
  // A line of text with a row to itself, on the wider side of `x`. The browser cuts it to the room there
  // is.
  void caption(double x, double y, const Markup& text, std::string_view style = {});
  // A line of text across the whole width, which stays in place in a zoom.
  void heading(double y, const Markup& text);
  // A rule across the whole width, with its label in the left margin.
  void grid_line(double y, std::string_view label);
  void label(const Label& label) { labels_.add(label); }
  double width_needed(const Label& label) const { return labels_.box_of(label).needed; }
  // The shapes of `parts`, with one tip for all.
  void group(const Canvas& parts, std::string_view style, std::string_view tip);
  void draw(const Markup& shapes) { shapes_.add("{}", shapes); }

  Markup svg(double height, std::string_view description) const;

 private:
  Markup fixed_;
  Markup headings_;
  Markup shapes_;
  Markup captions_;
  Markup badges_;
  Labels labels_;
};

// For a legend: a sample and its name.
Markup line_key(std::string_view style, std::string_view name);
Markup symbol_key(std::string_view shape, std::string_view style, std::string_view name);

// The shapes and the arrowhead that canvases refer to. Once in a page.
Markup shape_definitions();

}  // namespace scalerace::html
