#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "analysis/sweep.h"

namespace scalerace {
namespace {

double overload_of(const SweepPoint& point) { return point.tally[Metric::kOverloadSeconds].median(); }
double unserved_of(const SweepPoint& point) { return point.unserved_pods.median(); }
double stuck_of(const SweepPoint& point) {
  return point.stuck_pods.empty() ? 0 : point.stuck_pods.greatest();
}
double runs_without_pods(const SweepPoint& point) { return point.runs_without_pods; }

class SweepRules {
 public:
  explicit SweepRules(const SweepResult& result)
      : result_(&result),
        most_overload_(as_written(overload_of)),
        most_unserved_(as_written(unserved_of)),
        most_stuck_(is_required(Metric::kPendingP99) || is_required(Metric::kPendingPodSeconds)
                        ? 0
                        : least(stuck_of)),
        some_run_pods_(least(runs_without_pods) == 0) {
    for (const SweepPoint& point : result.points) longest_run_ = std::max(longest_run_, duration_of(point));
  }

  bool finished(const SweepPoint& point) const { return point.tally.runs == result_->seeds.count; }

  void judge(const SweepPoint& point, Standing& standing) const {
    std::vector<Unmet>& unmet = standing.unmet;
    for (const SweepRequirement& one : result_->requirements) {
      if (const std::optional<double> worst = one.worst_miss(point.tally))
        unmet.push_back({one.text, one.metric ? one.metric->name() : "violations", one.metric, *worst});
    }
    const size_t required = unmet.size();
    if (!is_required(std::nullopt) && point.tally.violating.seeds > 0)
      unmet.push_back({"no violation", "violations", std::nullopt, point.tally.violations.greatest()});
    if (!is_required(Metric::kOverloadSeconds) && overload_of(point) > most_overload_)
      unmet.push_back(
          {"no more overload than as written", "overload", Metric::kOverloadSeconds, overload_of(point)});
    if (duration_of(point) < longest_run_)
      unmet.push_back({"the whole duration", "seconds simulated", std::nullopt, duration_of(point)});
    const bool runs_nothing = point.runs_without_pods > 0 && (stuck_of(point) > 0 || some_run_pods_);
    if (stuck_of(point) > most_stuck_ || (runs_nothing && stuck_of(point) > 0)) {
      unmet.push_back(
          {"no pod that can never run", "pods that can never run", std::nullopt, stuck_of(point)});
    } else if (runs_nothing) {
      unmet.push_back(
          {"some pod that runs", "seeds without a running pod", std::nullopt, runs_without_pods(point)});
    } else if (unserved_of(point) > most_unserved_) {
      unmet.push_back({"no more pods without a node than as written", "pods that never got a node",
                       std::nullopt, unserved_of(point)});
    }
    standing.sound = unmet.size() == required;
  }

 private:
  using Figure = double (*)(const SweepPoint&);

  bool is_required(const std::optional<MetricKey>& metric) const {
    return std::ranges::count(result_->requirements, metric, &SweepRequirement::metric) > 0;
  }

  // A shorter run costs less without being cheaper.
  double duration_of(const SweepPoint& point) const {
    const auto axis = std::ranges::find(result_->axes, "duration", &Axis::path);
    if (axis == result_->axes.end()) return 0;
    return to_seconds(
        parse_duration(point.values.at(static_cast<size_t>(axis - result_->axes.begin()))).value_or(0s));
  }

  double least(Figure figure) const {
    double found = HUGE_VAL;
    for (const SweepPoint& point : result_->points) {
      if (finished(point)) found = std::min(found, figure(point));
    }
    return found;
  }

  // If the scenario cannot run without a varied value, the best setting stands in for it.
  double as_written(Figure figure) const {
    return result_->as_written && finished(*result_->as_written) ? figure(*result_->as_written)
                                                                 : least(figure);
  }

  const SweepResult* result_;
  double most_overload_;
  double most_unserved_;
  double most_stuck_;
  bool some_run_pods_;
  double longest_run_ = 0;
};

}  // namespace

Ranking rank(const SweepResult& result) {
  Ranking ranking;
  const auto priced = [](const SweepPoint& point) {
    return point.tally.runs == 0 || !point.tally[Metric::kCost].empty();
  };
  if (std::ranges::all_of(result.points, priced)) ranking.cost = Metric::kCost;
  const SweepRules rules(result);
  std::vector<Standing>& standings = ranking.standings;
  for (size_t index = 0; index < result.points.size(); ++index) {
    const SweepPoint& point = result.points[index];
    if (!rules.finished(point)) continue;
    standings.push_back({index, point.tally[ranking.cost].median(), point.tally[ranking.waiting].median()});
    rules.judge(point, standings.back());
  }
  std::vector<size_t> by_cost(standings.size());
  std::iota(by_cost.begin(), by_cost.end(), 0);
  std::ranges::sort(by_cost, {},
                    [&](size_t at) { return std::tuple(standings[at].cost, standings[at].waiting, at); });
  const Standing* best = nullptr;  // the one that waits least among those that cost no more
  for (const size_t position : by_cost) {
    Standing& standing = standings[position];
    if (!standing.sound) continue;
    if (best == nullptr || standing.waiting < best->waiting) best = &standing;
    standing.pareto = standing.cost == best->cost && standing.waiting == best->waiting;
    if (!ranking.cheapest && standing.unmet.empty()) ranking.cheapest = position;
  }
  return ranking;
}

}  // namespace scalerace
