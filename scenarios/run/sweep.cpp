#include "scenarios/run/sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <tuple>

#include "scenarios/format/limits.h"
#include "scenarios/format/parse.h"
#include "scenarios/format/remarks.h"
#include "scenarios/format/writer.h"
#include "scenarios/format/yaml_reader.h"

namespace scalerace {
namespace {

constexpr std::string_view kViolationsFigure = "violations";

void check_axes(const SweepRequest& request) {
  int64_t points = 1;
  for (const Axis& axis : request.axes) {
    const Location where{"--vary " + axis.path};
    if (std::ranges::count(request.axes, axis.path, &Axis::path) > 1) {
      throw InputError(where, "this path is varied twice", "List all its values in one --vary.");
    }
    if (axis.path == "seed")
      throw InputError(where, "every setting runs on the same seeds", "Use --seeds N.");
    if (axis.path == "policy" && request.policies.policy) {
      throw InputError(where, "--policy would override each of its values", "Leave --policy out.");
    }
    points *= std::ssize(axis.values);
    limits::enforce(points, limits::kGridPoints, "points in the grid", where,
                    "Vary fewer settings or values.");
  }
}

std::vector<SweepPoint> grid_of(const std::vector<Axis>& axes) {
  std::vector<SweepPoint> points(1);
  for (const Axis& axis : axes) {
    std::vector<SweepPoint> longer;
    for (const SweepPoint& point : points) {
      for (const std::string& value : axis.values) longer.emplace_back(point).values.push_back(value);
    }
    points = std::move(longer);
  }
  return points;
}

// Makes each point's scenario when it is needed, and keeps only the last few: a grid's may not all fit in
// memory.
class PointSubjects {
 public:
  PointSubjects(const ScenarioSource& source, const LoadRequest& load, const SweepResult& grid, size_t kept)
      : source_(&source), load_(&load), grid_(&grid), kept_(kept) {}

  std::shared_ptr<const Subject> at(size_t point) {
    const std::lock_guard lock(mutex_);
    if (const auto found = recent_.find(point); found != recent_.end()) return found->second;
    if (recent_.size() == kept_) recent_.erase(recent_.begin());
    return recent_[point] = std::make_shared<const Subject>(*source_, *load_, grid_->overrides(point));
  }

 private:
  const ScenarioSource* source_;
  const LoadRequest* load_;
  const SweepResult* grid_;
  size_t kept_;
  std::mutex mutex_;
  std::map<size_t, std::shared_ptr<const Subject>> recent_;
};

void require_prices(const Scenario& scenario, const std::vector<SweepRequirement>& requirements) {
  const auto on_cost =
      std::ranges::find(requirements, std::optional(Metric::kCost), &SweepRequirement::metric);
  const auto priced = [](const NodeGroupSpec& group) { return group.price_per_hour.has_value(); };
  if (on_cost == requirements.end() || std::ranges::any_of(scenario.groups, priced)) return;
  throw InputError({"--require " + on_cost->text}, "no node group has a price, so there is no cost",
                   "Add --set nodeGroups.NAME.pricePerHour=PRICE, or require nodeHours.");
}

std::vector<size_t> unmet_requirements(const std::vector<SweepRequirement>& requirements,
                                       const Tally& tally) {
  std::vector<size_t> unmet;
  for (size_t index = 0; index < requirements.size(); ++index) {
    if (requirements[index].worst_miss(tally)) unmet.push_back(index);
  }
  return unmet;
}

}  // namespace

Axis parse_axis(const std::string& text) {
  const Override whole = parse_override(text, "--vary");
  Axis axis{whole.path, {}};
  // As a YAML list, so that a value may hold commas of its own inside brackets or quotes.
  const Value values = parse_yaml("[" + whole.value + "]", whole.where.file);
  for (const Value& value : values.items()) axis.values.push_back(to_inline_yaml(value));
  if (axis.values.empty()) throw InputError(whole.where, "it has no values", "Write PATH=A,B,C.");
  return axis;
}

SweepRequirement parse_sweep_requirement(const std::string& text) {
  const Location where{"--require " + text};
  if (text.starts_with(kViolationsFigure)) {
    return {text, std::nullopt, parse_comparison(text.substr(kViolationsFigure.size()), where, std::nullopt)};
  }
  const auto [metric, comparison] = parse_requirement(text, where);
  return {text, metric, comparison};
}

std::optional<double> SweepRequirement::worst_miss(const Tally& tally) const {
  std::optional<double> worst;
  for (const auto& [value, count] : (metric ? tally[*metric] : tally.violations).counts) {
    if (comparison.holds(value)) continue;
    if (!worst || std::abs(value - comparison.value) > std::abs(*worst - comparison.value)) worst = value;
  }
  return worst;
}

std::vector<Override> SweepResult::overrides(size_t point) const {
  std::vector<Override> all;
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    const std::string& value = points.at(point).values.at(axis);
    all.push_back({axes[axis].path, value, {fmt::format("--vary {}={}", axes[axis].path, value)}});
  }
  return all;
}

void SweepResult::absorb(const SweepResult& other) {
  for (size_t index = 0; index < points.size(); ++index)
    points[index].tally.absorb(other.points.at(index).tally);
}

Ranking rank(const SweepResult& result) {
  Ranking ranking;
  const auto priced = [](const SweepPoint& point) {
    return point.tally.runs == 0 || !point.tally[Metric::kCost].empty();
  };
  if (std::ranges::all_of(result.points, priced)) ranking.cost = Metric::kCost;
  std::vector<Standing>& standings = ranking.standings;
  for (size_t point = 0; point < result.points.size(); ++point) {
    const Tally& tally = result.points[point].tally;
    if (tally.runs < result.seeds.count) continue;
    standings.push_back({point, tally[ranking.cost].median(), tally[ranking.waiting].median(),
                         unmet_requirements(result.requirements, tally)});
  }
  std::vector<size_t> by_cost(standings.size());
  std::iota(by_cost.begin(), by_cost.end(), 0);
  std::ranges::sort(by_cost, {},
                    [&](size_t at) { return std::tuple(standings[at].cost, standings[at].waiting, at); });
  const Standing* best = nullptr;  // the one that waits least among those that cost no more
  for (const size_t position : by_cost) {
    Standing& standing = standings[position];
    if (best == nullptr || standing.waiting < best->waiting) best = &standing;
    standing.pareto = standing.cost == best->cost && standing.waiting == best->waiting;
    if (!ranking.cheapest && standing.unmet.empty()) ranking.cheapest = position;
  }
  return ranking;
}

SweepResult sweep(const ScenarioSource& source, const SweepRequest& request, const Execution& execution) {
  check_axes(request);
  SweepResult result{
      .axes = request.axes, .requirements = request.requirements, .points = grid_of(request.axes)};
  const Scenario first = source.scenario(result.overrides(0));
  result.scenario = summarize(first, request.load);
  result.seeds = request.seeds.value_or(usual_seeds(first));
  for (const SweepRequirement& requirement : request.requirements) {
    if (auto remark = remark_on_unit(requirement.text))
      result.scenario.warnings.push_back(std::move(*remark));
  }

  // Every point is loaded before any is run, so that a bad value is refused at once.
  std::vector<NamedPolicy> policies;
  for (size_t point = 0; point < result.points.size(); ++point) {
    const Subject subject(source, request.load, result.overrides(point));
    subject.require_placement_modelled();
    require_prices(subject.scenario(), request.requirements);
    add_basis_of(subject.summary(), result.scenario);
    policies.push_back(request.policies.for_scenario(subject.scenario()));
    result.points[point].policy = policies.back().name;
  }

  PointSubjects running(source, request.load, result, 2 * static_cast<size_t>(execution.jobs));
  const auto seeds = static_cast<size_t>(result.seeds.count);
  for_each_run(
      result.points.size() * seeds, execution,
      [&](size_t number) {
        const RunOptions options{.seed = result.seeds.at(number % seeds), .with_causes = false};
        Tally tally;
        tally.add(running.at(number / seeds)->run(policies[number / seeds], options));
        return tally;
      },
      [&](size_t number, const Tally& tally) { result.points[number / seeds].tally.absorb(tally); });
  return result;
}

}  // namespace scalerace
