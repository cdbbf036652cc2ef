#include <algorithm>
#include <array>
#include <cmath>

#include "reports/html/drawing/canvas.h"

namespace scalerace::html {
namespace {

// The widths of drawing at which page.css shows the classes w0 to w3. Only a zoom shows w4.
constexpr std::array kLabelTiers{240.0, 440.0, 700.0, 960.0};
constexpr double kWidestZoom = 100'000;
constexpr double kLabelHeight = 13;
constexpr double kLabelMargin = 5;  // between a label and its anchor, or the next label

}  // namespace

double text_width(std::string_view text) {
  constexpr std::string_view kWide = "mw%@&#";
  double width = 0;
  for (const char letter : reports::printable(text)) {
    const bool wide = (letter >= 'A' && letter <= 'Z') || kWide.find(letter) != std::string_view::npos;
    width += wide ? 10.5 : 6.5;
  }
  return width;
}

Canvas::LabelBox Canvas::box_of(const Label& label) const {
  const double width = text_width(label.text);
  LabelBox own{label.x, label.y, width / 2, width / 2};
  if (label.anchor != Anchor::kMiddle) {
    own.left = label.anchor == Anchor::kEnd ? width + kLabelMargin : 0;
    own.right = label.anchor == Anchor::kStart ? width + kLabelMargin : 0;
  }
  // The width at which two anchors that are `apart` have `pixels` between them.
  const auto width_for = [](double pixels, double apart) { return pixels / std::max(apart, 1e-9); };
  own.needed = std::max({label.least_width, width_for(own.left, own.x), width_for(own.right, 1 - own.x)});
  for (const LabelBox& other : boxes_) {
    if (std::abs(other.y - own.y) >= kLabelHeight) continue;
    const double pixels = other.x <= own.x ? other.right + own.left : own.right + other.left;
    const double clear = width_for(pixels + kLabelMargin, std::abs(own.x - other.x));
    if (clear > other.needed) own.needed = std::max(own.needed, clear);
  }
  return own;
}

void Canvas::label(const Label& label) {
  constexpr std::array kAnchorClasses{"start", "middle", "end"};
  constexpr std::array kAnchorShifts{kLabelMargin, 0.0, -kLabelMargin};
  const LabelBox own = box_of(label);
  if (own.needed > kWidestZoom) return;
  boxes_.push_back(own);
  const auto tier = std::ranges::lower_bound(kLabelTiers, own.needed) - kLabelTiers.begin();
  const auto anchor = static_cast<size_t>(label.anchor);
  if (label.ticked) {
    labels_.add("<line class='label w{0} tick' x1='{1:.7g}%' y1='{2}' x2='{1:.7g}%' y2='{3}'/>", tier,
                label.x * 100, label.y - 9, label.y + 2);
  }
  labels_.add("<text class='label w{} {} {}' data-needs='{:.0f}' x='{:.7g}%' y='{:.1f}' dx='{}'{}>{}</text>",
              tier, kAnchorClasses.at(anchor), label.style, std::ceil(own.needed), label.x * 100, label.y,
              kAnchorShifts.at(anchor),
              label.until > 0 ? Markup(" data-until='{:.7g}'", label.until) : Markup(), label.text);
}

}  // namespace scalerace::html
