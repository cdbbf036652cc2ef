#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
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
constexpr double kTradeOffDepth = 280;
constexpr double kTradeOffBottom = kTradeOffTop + kTradeOffDepth;
constexpr size_t kMostPointLabels = 60;

// What an axis shows, and the requirements on it.
struct Plotted {
  std::optional<MetricKey> metric;  // empty: the number of violations
  std::vector<const SweepRequirement*> limits;

  Plotted(std::optional<MetricKey> which, const SweepResult& result) : metric(std::move(which)) {
    for (const SweepRequirement& requirement : result.requirements) {
      if (requirement.metric == metric) limits.push_back(&requirement);
    }
  }
  const Spread& spread(const SweepPoint& point) const {
    return metric ? point.tally[*metric] : point.tally.violations;
  }
  std::string label() const { return metric ? reports::metric_label(*metric) : "violations"; }
  std::string format(double value) const {
    return metric ? reports::format_metric(*metric, value) : reports::format_number(value);
  }
  // A requirement must hold on every seed, so where there is one, the median alone would mislead.
  bool shows_seeds(const SweepPoint& point) const {
    return !limits.empty() && spread(point).counts.size() > 1;
  }
  std::string describe(const SweepPoint& point) const {
    const Spread& seeds = spread(point);
    const std::string text = fmt::format("{} {}", label(), format(seeds.median()));
    return shows_seeds(point)
               ? fmt::format("{} ({} to {})", text, format(seeds.least()), format(seeds.greatest()))
               : text;
  }
};

// The side of a limit on which a value fails it: 0 is below, 1 above. Empty if it is no bound.
std::optional<double> failing_side(const Comparison& limit) {
  if (is_any(limit.relation, Relation::kLess, Relation::kAtMost)) return 1;
  if (is_any(limit.relation, Relation::kGreater, Relation::kAtLeast)) return 0;
  return std::nullopt;
}

// Round ends around an axis's values and limits, with room for the marks.
class ValueScale {
 public:
  ValueScale(const Plotted& plotted, const SweepResult& result, const Ranking& ranking) {
    std::vector<double> values;
    for (const SweepRequirement* limit : plotted.limits) values.push_back(limit->comparison.value);
    for (const Standing& standing : ranking.standings) {
      const SweepPoint& point = result.points[standing.point];
      const Spread& seeds = plotted.spread(point);
      values.push_back(seeds.median());
      if (plotted.shows_seeds(point)) values.insert(values.end(), {seeds.least(), seeds.greatest()});
    }
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    if (values.empty()) return;
    const auto [least, greatest] = std::ranges::minmax(values);
    // Finer steps than a fiftieth of the values would be labelled alike.
    step_ = round_step(std::max({(greatest - least) / 5, std::abs(greatest) / 50, greatest > 0 ? 0.0 : 1.0}));
    first_ = std::lround(std::floor(least / step_));
    last_ = std::max(first_ + 1, std::lround(std::ceil(greatest / step_)));
  }

  // From 0 to 1; an infinite value is at the end.
  double place(double value) const {
    const double share = (value / step_ - static_cast<double>(first_)) / static_cast<double>(last_ - first_);
    return std::min(0.04 + 0.92 * share, 1.0);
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

// The cost of each setting against one other figure.
class TradeOffDrawer {
 public:
  TradeOffDrawer(const SweepResult& result, const Ranking& ranking, const std::optional<MetricKey>& upwards)
      : result_(result), ranking_(ranking), cost_(ranking.cost, result), other_(upwards, result) {}

  Markup draw() {
    draw_scales();
    draw_limits();
    const std::vector<Spot> all = spots();
    if (is_waiting()) draw_frontier();
    for (const Spot& spot : all) draw_seeds(*spot.best);
    for (size_t index = all.size(); index-- > 0;) draw_spot(all[index]);
    for (size_t index = 0; index < std::min(all.size(), kMostPointLabels); ++index)
      label_spot(all[index], all);
    std::vector<std::string> paths;
    for (const Axis& axis : result_.axes) paths.push_back(axis.path);
    const std::string title = fmt::format("Cost against {}", is_waiting() ? "waiting" : other_.label());
    return Markup(
        "<h2>{}</h2><figure class='trade-off'><div class='legend'><b>&uarr; {}</b>{}</div>"
        "<div class='tracks'>{}</div><p class='right'><b>{} &rarr;</b></p><p class='folded'>{}"
        "Each mark is the median over the seeds, labelled with its {} where there is room.</p></figure>",
        title, other_.label(), key(), canvas_.svg(kTradeOffBottom + 20, title + ", for each setting"),
        cost_.label(), is_waiting() ? "Lower left is better. " : "", list_of(paths, paths.size()));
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
  bool has_limits() const { return !other_.limits.empty() || !cost_.limits.empty(); }
  bool is_waiting() const { return other_.metric == MetricKey(ranking_.waiting); }
  const SweepPoint& point(const Standing& standing) const { return result_.points[standing.point]; }
  double x(const Standing& standing) const { return costs_.place(standing.cost); }
  double y(double value) const { return kTradeOffBottom - kTradeOffDepth * others_.place(value); }
  double y(const Standing& standing) const { return y(other_.spread(point(standing)).median()); }

  // The best first.
  std::vector<Spot> spots() const {
    std::map<std::pair<double, double>, Spot> by_place;
    for (const Standing& standing : ranking_.standings) {
      Spot& spot = by_place[{standing.cost, y(standing)}];
      if (spot.settings++ == 0 || merit(standing) > merit(*spot.best)) spot.best = &standing;
    }
    std::vector<Spot> all;
    for (const auto& [place, spot] : by_place) all.push_back(spot);
    std::ranges::sort(all, std::greater(), [this](const Spot& spot) { return merit(*spot.best); });
    return all;
  }

  // Each is a line, with a tint on the side that fails it.
  void draw_limits() {
    for (const SweepRequirement* limit : other_.limits) {
      const double at = y(limit->comparison.value);
      if (const std::optional<double> side = failing_side(limit->comparison)) {
        const double edge = kTradeOffBottom - kTradeOffDepth * *side;
        canvas_.box(0, 1, std::min(at, edge), std::abs(at - edge), "fails");
      }
      canvas_.line(0, at, 1, at, "limit");
      canvas_.label({1, at - 5, limit->text, "value bad", Anchor::kEnd});
    }
    for (const SweepRequirement* limit : cost_.limits) {
      const double at = costs_.place(limit->comparison.value);
      if (const std::optional<double> side = failing_side(limit->comparison))
        canvas_.box(std::min(at, *side), std::max(at, *side), kTradeOffTop, kTradeOffDepth, "fails");
      canvas_.line(at, kTradeOffTop, at, kTradeOffBottom, "limit");
      canvas_.label(
          {at, kTradeOffTop - 4, limit->text, "value bad", at < 0.5 ? Anchor::kStart : Anchor::kEnd});
    }
  }

  void draw_seeds(const Standing& standing) {
    if (const Spread& seeds = other_.spread(point(standing)); other_.shows_seeds(point(standing))) {
      canvas_.line(x(standing), y(seeds.least()), x(standing), y(seeds.greatest()), "seeds");
      any_seeds_ = true;
    }
    if (const Spread& seeds = cost_.spread(point(standing)); cost_.shows_seeds(point(standing))) {
      canvas_.line(costs_.place(seeds.least()), y(standing), costs_.place(seeds.greatest()), y(standing),
                   "seeds");
      any_seeds_ = true;
    }
  }

  void draw_scales() {
    for (const double value : others_.ticks()) canvas_.grid_line(y(value), other_.format(value));
    for (const double cost : costs_.ticks()) {
      const double at = costs_.place(cost);
      canvas_.line(at, kTradeOffTop, at, kTradeOffBottom, "grid");
      canvas_.label(
          {at, kTradeOffBottom + 16, reports::format_metric(ranking_.cost, cost), "tick", Anchor::kMiddle});
    }
  }

  void draw_frontier() {
    std::map<double, const Standing*> by_cost;
    for (const Standing& standing : ranking_.standings) {
      if (standing.pareto) by_cost[standing.cost] = &standing;
    }
    const Standing* previous = nullptr;
    for (const auto& [cost, standing] : by_cost) {
      if (previous) canvas_.line(x(*previous), y(*previous), x(*standing), y(*standing), "frontier");
      previous = standing;
    }
  }

  // A red cross on the good side of a limit would puzzle.
  std::string_view style_of(const Standing& standing) const {
    if (standing.unmet.empty()) return "setting";
    const auto misses = [&](const SweepRequirement* limit) {
      return limit->worst_miss(point(standing).tally).has_value();
    };
    const bool misses_here =
        std::ranges::any_of(other_.limits, misses) || std::ranges::any_of(cost_.limits, misses);
    return misses_here || !has_limits() ? "bad" : "declined";
  }

  void draw_spot(const Spot& spot) {
    const Standing& standing = *spot.best;
    std::string tip;
    for (size_t axis = 0; axis < result_.axes.size(); ++axis) {
      tip += fmt::format("{}={}; ", result_.axes[axis].path, result_.points[standing.point].values[axis]);
    }
    tip += fmt::format("{}, {}", cost_.describe(point(standing)), other_.describe(point(standing)));
    for (const Unmet& unmet : standing.unmet) tip += "; misses " + unmet.rule;
    if (spot.settings > 1)
      tip += fmt::format("; {} came out alike", count_of(spot.settings - 1, "other setting"));
    if (cheapest(standing)) canvas_.symbol("halo", x(standing), y(standing), "chosen");
    const char* shape = standing.pareto || !is_waiting() ? "dot" : "ring";
    canvas_.symbol(standing.unmet.empty() ? shape : "cross", x(standing), y(standing), style_of(standing),
                   {tip});
  }

  // Whether a reader would take the label for that of a mark just above or below.
  bool misleads(const Label& label, const Standing& own, const std::vector<Spot>& all) const {
    const auto distance = [&](const Standing& standing) { return std::abs(y(standing) - (label.y - 4)); };
    return std::ranges::any_of(all, [&](const Spot& other) {
      return std::abs(x(*other.best) - x(own)) < 0.02 && distance(*other.best) < distance(own) - 2;
    });
  }

  void label_spot(const Spot& spot, const std::vector<Spot>& all) {
    const Standing& standing = *spot.best;
    std::string text = fmt::format("{}", fmt::join(result_.points[standing.point].values, " / "));
    if (spot.settings > 1) text += fmt::format(" (+{} alike)", spot.settings - 1);
    const Label above{x(standing), y(standing) - 10, text, cheapest(standing) ? "value" : "",
                      x(standing) < 0.6 ? Anchor::kStart : Anchor::kEnd};
    Label below = above;
    below.y += 28;
    const auto drawback = [&](const Label& label) {
      return std::pair(misleads(label, standing, all), canvas_.width_needed(label));
    };
    const Label& best = drawback(below) < drawback(above) ? below : above;
    if (cheapest(standing) || !misleads(best, standing, all)) canvas_.label(best);
  }

  Markup key() const {
    const bool required =
        !result_.requirements.empty() ||
        std::ranges::any_of(ranking_.standings, [](const Standing& one) { return !one.unmet.empty(); });
    Markup keys;
    if (ranking_.cheapest) {
      keys.add(symbol_key("halo", "chosen", required ? "cheapest that meets every requirement" : "cheapest"));
    }
    if (is_waiting()) {
      keys.add("{}{}", line_key("frontier", "no other beats these on both"),
               symbol_key("ring", "setting", "beaten"));
    } else {
      keys.add(symbol_key("dot", "setting", "meets every requirement"));
    }
    if (required)
      keys.add(symbol_key("cross", "bad", has_limits() ? "misses the limit" : "misses a requirement"));
    if (std::ranges::any_of(ranking_.standings,
                            [&](const Standing& one) { return style_of(one) == "declined"; }))
      keys.add(symbol_key("cross", "declined", "misses another requirement"));
    for (const Plotted* axis : {&other_, &cost_}) {
      for (const SweepRequirement* limit : axis->limits)
        keys.add(line_key("limit", "required: " + limit->text));
    }
    if (any_seeds_) keys.add(line_key("seeds", "from the lowest seed to the highest"));
    return keys;
  }

  const SweepResult& result_;
  const Ranking& ranking_;
  Plotted cost_;
  Plotted other_;
  ValueScale costs_{cost_, result_, ranking_};
  ValueScale others_{other_, result_, ranking_};
  Canvas canvas_;
  bool any_seeds_ = false;
};

// A chart for each figure that is required, since the verdict rests on those; and one for the waiting.
Markup draw_trade_offs(const SweepResult& result, const Ranking& ranking) {
  std::vector<std::optional<MetricKey>> upwards;
  const auto add = [&](const std::optional<MetricKey>& metric) {
    if (metric != MetricKey(ranking.cost) && std::ranges::count(upwards, metric) == 0)
      upwards.push_back(metric);
  };
  for (const SweepRequirement& requirement : result.requirements) add(requirement.metric);
  add(ranking.waiting);
  Markup charts;
  for (const std::optional<MetricKey>& metric : upwards)
    charts.add(TradeOffDrawer(result, ranking, metric).draw());
  return charts;
}

}  // namespace

std::string sweep_page(const SweepResult& result, const reports::Document& report) {
  const Ranking ranking = rank(result);
  return frame_page("sweep", result.scenario.name,
                    ranking.standings.empty() ? Markup() : draw_trade_offs(result, ranking), report,
                    result.scenario.warnings);
}

}  // namespace scalerace::html
