#include "reports/html/drawing/canvas.h"

namespace scalerace::html {
namespace {

constexpr double kCaptionHeight = 16;

Markup tip_element(std::string_view tip) { return tip.empty() ? Markup() : Markup("<title>{}</title>", tip); }

}  // namespace

void Canvas::line(double x1, double y1, double x2, double y2, std::string_view style, std::string_view tip) {
  shapes_.add("<line class='{}' x1='{:.7g}%' y1='{:.5g}' x2='{:.7g}%' y2='{:.5g}'>{}</line>", style, x1 * 100,
              y1, x2 * 100, y2, tip_element(tip));
}

void Canvas::box(double from, double to, double y, double height, std::string_view style,
                 std::string_view tip) {
  shapes_.add("<rect class='{}' x='{:.7g}%' y='{:.5g}' width='{:.5g}%' height='{:.4g}'>{}</rect>", style,
              from * 100, y, (to - from) * 100, height, tip_element(tip));
}

void Canvas::symbol(std::string_view shape, double x, double y, std::string_view style,
                    std::string_view tip) {
  shapes_.add("<use href='#{}' class='{}' x='{:.7g}%' y='{:.5g}'>{}</use>", shape, style, x * 100, y,
              tip_element(tip));
}

void Canvas::group(const Canvas& parts, std::string_view style, std::string_view tip) {
  shapes_.add("<g class='{}'>{}{}</g>", style, tip_element(tip), parts.shapes_);
}

void Canvas::badge(size_t number, double x, double y, std::string_view style) {
  badges_.add(
      "<g class='badge {0}'><circle cx='{1:.7g}%' cy='{2}' r='8.5'/><text x='{1:.7g}%' y='{2}' "
      "dy='3.5'>{3}</text></g>",
      style, x * 100, y, number);
}

void Canvas::caption(double x, double y, const Markup& text, std::string_view style) {
  const bool after = x <= 0.5;
  captions_.add(
      "<foreignObject x='{:.7g}%' y='{}' width='{:.7g}%' height='{}'><div class='caption {} {}'>{}</div>"
      "</foreignObject>",
      after ? x * 100 : 0, y - kCaptionHeight / 2, (after ? 1 - x : x) * 100, kCaptionHeight,
      after ? "after" : "before", style, text);
}

void Canvas::heading(double y, const Markup& text) {
  headings_.add(
      "<foreignObject y='{}' width='100%' height='{}'><div class='caption title'>{}</div></foreignObject>",
      y - kCaptionHeight / 2, kCaptionHeight, text);
}

void Canvas::grid_line(double y, std::string_view label) {
  fixed_.add("<line class='grid' x2='100%' y1='{0:.1f}' y2='{0:.1f}'/>", y);
  if (!label.empty()) fixed_.add("<text class='scale' x='-6' y='{:.1f}' dy='3.5'>{}</text>", y, label);
}

Markup Canvas::svg(double height, std::string_view description) const {
  return Markup(
      "<svg class='canvas' height='{}' role='img' aria-label='{}'>{}<svg class='port'>"
      "<svg class='zoom'>{}{}{}{}</svg></svg>{}</svg>",
      height, description, fixed_, shapes_, captions_, badges_, labels_, headings_);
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
      // The tip stops at the rim of a badge.
      "<marker id='arrowhead' markerUnits='userSpaceOnUse' markerWidth='6' markerHeight='7' refX='14.5' "
      "refY='3.5' orient='auto'><path d='M0 0 6 3.5 0 7z'/></marker>"
      "</defs></svg>");
}

}  // namespace scalerace::html
