#include "reports/html/drawing/labels.h"

#include <algorithm>
#include <array>
#include <cmath>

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

double Labels::width_needed(const Box& box) const {
  // The width at which two anchors that are `apart` have `pixels` between them.
  const auto width_for = [](double pixels, double apart) { return pixels / std::max(apart, 1e-9); };
  double needed = std::max({box.needed, width_for(box.left, box.x), width_for(box.right, 1 - box.x)});
  for (const Box& other : boxes_) {
    if (std::abs(other.y - box.y) >= kLabelHeight) continue;
    const double pixels = other.x <= box.x ? other.right + box.left : box.right + other.left;
    const double clear = width_for(pixels + kLabelMargin, std::abs(box.x - other.x));
    if (clear > other.needed) needed = std::max(needed, clear);
  }
  return needed;
}

Labels::Box Labels::box_of(const Label& label) const {
  const double width = text_width(label.text);
  Box box{label.x, label.y, width / 2, width / 2, label.least_width};
  if (label.anchor != Anchor::kMiddle) {
    box.left = label.anchor == Anchor::kEnd ? width + kLabelMargin : 0;
    box.right = label.anchor == Anchor::kStart ? width + kLabelMargin : 0;
  }
  box.needed = width_needed(box);
  return box;
}

void Labels::add(const Label& label) {
  constexpr std::array kAnchorClasses{"start", "middle", "end"};
  constexpr std::array kAnchorShifts{kLabelMargin, 0.0, -kLabelMargin};
  const Box box = box_of(label);
  if (box.needed > kWidestZoom) return;
  boxes_.push_back(box);
  const auto tier = std::ranges::lower_bound(kLabelTiers, box.needed) - kLabelTiers.begin();
  const auto anchor = static_cast<size_t>(label.anchor);
  if (label.ticked) {
    markup_.add("<line class='label w{0} tick' x1='{1:.7g}%' y1='{2}' x2='{1:.7g}%' y2='{3}'/>", tier,
                label.x * 100, label.y - 9, label.y + 2);
  }
  markup_.add("<text class='label w{} {} {}' data-needs='{:.0f}' x='{:.7g}%' y='{:.1f}' dx='{}'>{}</text>",
              tier, kAnchorClasses.at(anchor), label.style, std::ceil(box.needed), label.x * 100, label.y,
              kAnchorShifts.at(anchor), label.text);
}

}  // namespace scalerace::html
