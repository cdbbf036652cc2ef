#pragma once

#include <string_view>

#include "reports/html/drawing/canvas.h"

namespace scalerace::html {

// A sentence about a moment or a stretch of a figure, with a row to itself. It stands on the wider side of
// `from`, and wraps where it is too long, so that no width of page and no zoom cuts it.
struct Row {
  double from = 0;  // from 0 to 1 within the figure; outside it, the sentence stands at the edge
  double to = 0;
  std::string_view style;  // CSS classes
  Markup pin;              // at `from`; may be empty
  Markup words;
  Canvas behind;  // as high as the row
  Canvas under;   // a low strip
};

constexpr double kPinY = 15.5;  // the middle of a row's pin, as page.css has it
constexpr double kUnderY = 6;   // the middle of the strip

Markup draw_row(const Row& row);

Markup symbol_pin(std::string_view shape, std::string_view style, const Tip& tip);
Markup number_pin(size_t number, bool violates, const Tip& tip);

// The disc alone, for a table.
Markup number_disc(size_t number, bool violates);

}  // namespace scalerace::html
