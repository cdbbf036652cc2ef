#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <vector>

#include "input/words.h"
#include "reports/html/drawing/canvas.h"
#include "reports/html/drawing/step_chart.h"
#include "reports/html/pages.h"
#include "reports/sections/sections.h"

namespace scalerace::html {
namespace {

constexpr double kTradeOffTop = 16;
constexpr double kTradeOffDepth = 340;
constexpr size_t kMostPointLabels = 60;

// Round ends around some values, with room for the marks.
class ValueScale {
 public:
  ValueScale(const std::vector<Standing>& standings, double Standing::* member) {
    const auto [least, greatest] = std::ranges::minmax(standings, {}, member);
    const double range = greatest.*member - least.*member;
    // Finer steps than a fiftieth of the values would be labelled alike.
    step_ = round_step(std::max({range / 5, greatest.*member / 50, greatest.*member > 0 ? 0.0 : 1.0}));
    first_ = std::lround(std::floor(least.*member / step_));
    last_ = std::max(first_ + 1, std::lround(std::ceil(greatest.*member / step_)));
  }

  // From 0 to 1.
  double place(double value) const {
    return 0.04 + 0.92 * (value / step_ - static_cast<double>(first_)) / static_cast<double>(last_ - first_);
  }
  std::vector<double> ticks() const {
    std::vector<double> values;
    for (int64_t tick = first_; tick <= last_; ++tick) values.push_back(static_cast<double>(tick) * step_);
    return values;
  }

 private:
  double step_ = 1;
  int64_t first_ = 0;
  int64_t last_ = 1;
};

class TradeOffDrawer {
 public:
  TradeOffDrawer(const SweepResult& result, const Ranking& ranking) : result_(result), ranking_(ranking) {}

  Markup draw() {
    draw_scales();
    const std::vector<Spot> all = spots();
    draw_frontier();
    for (size_t index = all.size(); index-- > 0;) draw_spot(all[index]);
    for (size_t index = 0; index < std::min(all.size(), kMostPointLabels); ++index) label_spot(all[index]);
    std::vector<std::string> paths;
    for (const Axis& axis : result_.axes) paths.push_back(axis.path);
    return Markup(
        "<h2>Cost against waiting</h2><figure class='trade-off'><div class='legend'><b>&uarr; {}</b>{}</div>"
        "<div class='tracks'>{}</div><p class='right'><b>{} &rarr;</b></p><p class='folded'>Lower left is "
        "better. Each mark is the median over the seeds, labelled with its {} where there is room; hovering "
        "tells the rest.</p></figure>",
        reports::metric_label(ranking_.waiting), key(),
        canvas_.svg(kTradeOffTop + kTradeOffDepth + 20, "Cost against waiting, for each setting"),
        reports::metric_label(ranking_.cost), list_of(paths, paths.size()));
  }

 private:
  // The settings that come out exactly alike: the best of them, and how many.
  struct Spot {
    const Standing* best = nullptr;
    int settings = 0;
  };

  bool cheapest(const Standing& standing) const {
    return ranking_.cheapest && &standing == &ranking_.standings[*ranking_.cheapest];
  }
  auto merit(const Standing& standing) const {
    return std::tuple(cheapest(standing), standing.pareto, standing.unmet.empty(),
                      -static_cast<int64_t>(standing.point));
  }
  double x(const Standing& standing) const { return costs_.place(standing.cost); }
  double y(double waiting) const { return kTradeOffTop + kTradeOffDepth * (1 - waits_.place(waiting)); }

  // The best first.
  std::vector<Spot> spots() const {
    std::map<std::pair<double, double>, Spot> by_place;
    for (const Standing& standing : ranking_.standings) {
      Spot& spot = by_place[{standing.cost, standing.waiting}];
      if (spot.settings++ == 0 || merit(standing) > merit(*spot.best)) spot.best = &standing;
    }
    std::vector<Spot> all;
    for (const auto& [place, spot] : by_place) all.push_back(spot);
    std::ranges::sort(all, std::greater(), [this](const Spot& spot) { return merit(*spot.best); });
    return all;
  }

  void draw_scales() {
    constexpr double kBottom = kTradeOffTop + kTradeOffDepth;
    for (const double waiting : waits_.ticks()) {
      canvas_.grid_line(y(waiting), reports::format_metric(ranking_.waiting, waiting));
    }
    for (const double cost : costs_.ticks()) {
      const double at = costs_.place(cost);
      canvas_.line(at, kTradeOffTop, at, kBottom, "grid");
      canvas_.label({at, kBottom + 16, reports::format_metric(ranking_.cost, cost), "tick", Anchor::kMiddle});
    }
  }

  void draw_frontier() {
    std::map<double, const Standing*> by_cost;
    for (const Standing& standing : ranking_.standings) {
      if (standing.pareto) by_cost[standing.cost] = &standing;
    }
    const Standing* previous = nullptr;
    for (const auto& [cost, standing] : by_cost) {
      if (previous)
        canvas_.line(x(*previous), y(previous->waiting), x(*standing), y(standing->waiting), "frontier");
      previous = standing;
    }
  }

  void draw_spot(const Spot& spot) {
    const Standing& standing = *spot.best;
    std::string tip;
    for (size_t axis = 0; axis < result_.axes.size(); ++axis) {
      tip += fmt::format("{}={}; ", result_.axes[axis].path, result_.points[standing.point].values[axis]);
    }
    tip += fmt::format("{} {}, {} {}", reports::metric_label(ranking_.cost),
                       reports::format_metric(ranking_.cost, standing.cost),
                       reports::metric_label(ranking_.waiting),
                       reports::format_metric(ranking_.waiting, standing.waiting));
    for (const Unmet& unmet : standing.unmet) tip += "; misses " + unmet.rule;
    if (spot.settings > 1)
      tip += fmt::format("; {} came out alike", count_of(spot.settings - 1, "other setting"));
    if (cheapest(standing)) canvas_.symbol("halo", x(standing), y(standing.waiting), "chosen");
    const char* shape = standing.pareto ? "dot" : "ring";
    canvas_.symbol(standing.unmet.empty() ? shape : "cross", x(standing), y(standing.waiting),
                   standing.unmet.empty() ? "setting" : "bad", tip);
  }

  void label_spot(const Spot& spot) {
    const Standing& standing = *spot.best;
    std::string text = fmt::format("{}", fmt::join(result_.points[standing.point].values, " / "));
    if (spot.settings > 1) text += fmt::format(" (+{} alike)", spot.settings - 1);
    const Label above{x(standing), y(standing.waiting) - 10, text, cheapest(standing) ? "value" : "",
                      x(standing) < 0.6 ? Anchor::kStart : Anchor::kEnd};
    Label below = above;
    below.y += 28;
    canvas_.label(canvas_.width_needed(below) < canvas_.width_needed(above) ? below : above);
  }

  Markup key() const {
    const bool required =
        !result_.requirements.empty() ||
        std::ranges::any_of(ranking_.standings, [](const Standing& one) { return !one.unmet.empty(); });
    Markup keys;
    if (ranking_.cheapest) {
      keys.add(symbol_key("halo", "chosen", required ? "cheapest that meets every requirement" : "cheapest"));
    }
    keys.add("{}{}", line_key("frontier", "no other beats these on both"),
             symbol_key("ring", "setting", "beaten"));
    if (required) keys.add(symbol_key("cross", "bad", "misses a requirement"));
    return keys;
  }

  const SweepResult& result_;
  const Ranking& ranking_;
  ValueScale costs_{ranking_.standings, &Standing::cost};
  ValueScale waits_{ranking_.standings, &Standing::waiting};
  Canvas canvas_;
};

}  // namespace

std::string sweep_page(const SweepResult& result, const reports::Document& report) {
  const Ranking ranking = rank(result);
  return frame_page("sweep", result.scenario.name,
                    ranking.standings.empty() ? Markup() : TradeOffDrawer(result, ranking).draw(), report,
                    result.scenario.warnings);
}

}  // namespace scalerace::html
