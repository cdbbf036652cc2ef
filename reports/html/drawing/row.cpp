#include "reports/html/drawing/row.h"

#include <algorithm>

namespace scalerace::html {
namespace {

Markup pin_with(const Markup& face, const Tip& tip) {
  return linked(Markup("<span class='pin' title='{}'>{}</span>", tip.text, face), tip);
}

}  // namespace

// In a zoom, `placeCaption` in timed_figure.js places it anew by the same rule.
Markup draw_row(const Row& row) {
  const char* away = row.from > 1 ? "\u2192 " : "";
  if (row.to < 0) away = "\u2190 ";
  Markup markup("<div class='row {}{}{}' style='--x:{:.7g}' data-from='{:.9g}' data-to='{:.9g}'>", row.style,
                row.from > 0.5 ? " before" : "", *away != 0 ? " outside" : "", std::clamp(row.from, 0.0, 1.0),
                row.from, row.to);
  if (!row.behind.empty())
    markup.add("<div class='behind' aria-hidden='true'>{}</div>", row.behind.svg(1, {}));
  markup.add("<div class='caption'>{}<p><span class='words'><span class='away'>{}</span>{}</span></p></div>",
             row.pin, away, row.words);
  if (!row.under.empty()) markup.add(row.under.svg(2 * kUnderY, "When"));
  return markup.add("</div>");
}

Markup symbol_pin(std::string_view shape, std::string_view style, const Tip& tip) {
  return pin_with(
      Markup("<svg width='17' height='17'><use href='#{}' class='{}' x='8.5' y='8.5'/></svg>", shape, style),
      tip);
}

Markup number_pin(size_t number, bool violates, const Tip& tip) {
  return pin_with(number_disc(number, violates), tip);
}

Markup number_disc(size_t number, bool violates) {
  return Markup("<span class='number{}'>{}</span>", violates ? " violates" : "", number);
}

}  // namespace scalerace::html
