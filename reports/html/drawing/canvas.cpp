#include "reports/html/drawing/canvas.h"

namespace scalerace::html {
namespace {

Markup title_of(const Tip& tip) {
  return tip.text.empty() ? Markup() : Markup("<title>{}</title>", tip.text);
}

}  // namespace

// The arrow keys reach marks, so Tab need not stop at each.
Markup linked(const Markup& mark, const Tip& tip) {
  return tip.anchor.empty() ? mark : Markup("<a href='#{}' tabindex='-1'>{}</a>", tip.anchor, mark);
}

void Canvas::line(double x1, double y1, double x2, double y2, std::string_view style) {
  shapes_.add("<line class='{}' x1='{:.7g}%' y1='{:.5g}' x2='{:.7g}%' y2='{:.5g}'/>", style, x1 * 100, y1,
              x2 * 100, y2);
}

void Canvas::box(double from, double to, double y, double height, std::string_view style, const Tip& tip) {
  shapes_.add(
      linked(Markup("<rect class='{}' x='{:.7g}%' y='{:.5g}' width='{:.5g}%' height='{:.4g}'>{}</rect>",
                    style, from * 100, y, (to - from) * 100, height, title_of(tip)),
             tip));
}

void Canvas::symbol(std::string_view shape, double x, double y, std::string_view style, const Tip& tip) {
  shapes_.add(linked(Markup("<use href='#{}' class='{}' x='{:.7g}%' y='{:.5g}'>{}</use>", shape, style,
                            x * 100, y, title_of(tip)),
                     tip));
}

void Canvas::group(const Canvas& parts, std::string_view style, const Tip& tip) {
  shapes_.add(linked(Markup("<g class='{}'>{}{}</g>", style, title_of(tip), parts.shapes_), tip));
}

void Canvas::grid_line(double y, std::string_view label) {
  fixed_.add("<line class='grid' x2='100%' y1='{0:.1f}' y2='{0:.1f}'/>", y);
  if (!label.empty()) fixed_.add("<text class='scale' x='-6' y='{:.1f}' dy='3.5'>{}</text>", y, label);
}

Markup Canvas::svg(double height, std::string_view description) const {
  return Markup(
      "<svg class='canvas' height='{}' role='img' aria-label='{}'>{}<svg class='port'>"
      "<svg class='zoom'>{}{}</svg></svg></svg>",
      height, description, fixed_, shapes_, labels_);
}

Markup line_key(std::string_view style, std::string_view name) {
  return Markup(
      "<span class='key'><svg width='22' height='10'><path class='{0}' d='M2 5H20'/></svg>{1}"
      "<output></output></span>",
      style, name);
}

Markup symbol_key(std::string_view shape, std::string_view style, std::string_view name) {
  return Markup(
      "<span class='key'><svg width='14' height='14'><use href='#{}' class='{}' x='7' y='7'/></svg>{}</span>",
      shape, style, name);
}

Markup shape_definitions() {
  return Markup(
      "<svg class='definitions' aria-hidden='true'><defs>"
      "<path id='diamond' d='M0-4.5 4.5 0 0 4.5-4.5 0z'/>"
      "<circle id='ring' r='3' fill='none' stroke-width='1.5'/>"
      "<circle id='dot' r='4.5'/>"
      "<circle id='halo' r='8' fill='none' stroke-width='2'/>"
      "<path id='cross' d='M-3.5-3.5l7 7m0-7-7 7' stroke-width='2'/>"
      "<path id='flag' d='M-6-5H6L0 6z'/>"
      "<path id='notch' d='M0-4v8' stroke-width='1.5'/>"
      // The tip stops at the rim of a step's number.
      "<marker id='arrowhead' markerUnits='userSpaceOnUse' markerWidth='6' markerHeight='7' refX='14.5' "
      "refY='3.5' orient='auto'><path d='M0 0 6 3.5 0 7z'/></marker>"
      "</defs></svg>");
}

}  // namespace scalerace::html
