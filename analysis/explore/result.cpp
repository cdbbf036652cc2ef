#include "analysis/explore/result.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "analysis/explore/faults.h"

namespace scalerace::explore {
namespace {

void add_runs(const Finding& more, Finding& finding) {
  const int runs = finding.runs + more.runs;
  if (finding.runs == 0 ||
      std::tie(more.faults_needed, more.run) < std::tie(finding.faults_needed, finding.run))
    finding = more;
  finding.runs = runs;
}

std::map<Shape, Finding> roots_of(const ExploreResult& result) {
  std::map<Shape, Finding> roots;
  for (const auto& [shape, finding] : result.shapes) {
    const Shape& root = result.root_of(shape);
    Finding& whole = roots.try_emplace(root, result.shapes.at(root)).first->second;
    if (root != shape) whole.runs += finding.runs;
  }
  return roots;
}

}  // namespace

Shape shape_of(Goal goal, const std::vector<Event>& faults) {
  std::set<std::string> causes;
  for (const Event& fault : faults) causes.insert(cause_of(fault));
  return {goal, {causes.begin(), causes.end()}};
}

std::string ExploreResult::policy_in_files() const {
  const auto is_built_in = [](std::string_view term) {
    return std::ranges::count(policies::built_in(), term, &policies::BuiltIn::name) > 0;
  };
  return !candidate && std::ranges::all_of(split(policy, '+'), is_built_in) ? policy : "candidate";
}

void ExploreResult::absorb(const ExploreResult& other) {
  clusters += other.clusters;
  for (const auto& [goal, its] : other.set_apart) {
    set_apart[goal].runs += its.runs;
    set_apart[goal].by_chance += its.by_chance;
  }
  runs += other.runs;
  hits += other.hits;
  depth = std::max(depth, other.depth);
  unasked_runs += other.unasked_runs;
  for (const auto& [kind, its] : other.tried) {
    for (const auto& [label, counts] : its.labels) {
      FaultCounts& sum = tried[kind].labels[label];
      sum.runs += counts.runs;
      sum.effective += counts.effective;
    }
  }
  for (const auto& [shape, finding] : other.shapes) add_runs(finding, shapes[shape]);
}

const Shape& ExploreResult::root_of(const Shape& shape) const {
  const Shape* root = &shape;
  for (const auto& [other, finding] : shapes) {
    const bool simpler = !other.causes.empty() && other.causes.size() < root->causes.size();
    if (simpler && other.goal == shape.goal && std::ranges::includes(shape.causes, other.causes))
      root = &other;
  }
  return *root;
}

std::vector<Finding> ExploreResult::findings() const {
  ExploreResult shrunk;
  for (const auto& [shape, finding] : roots_of(*this))
    add_runs(finding, shrunk.shapes[finding.example.value().shape]);
  std::vector<Finding> found;
  for (auto& [shape, finding] : roots_of(shrunk)) found.push_back(std::move(finding));
  std::ranges::stable_sort(found, {}, [](const Finding& finding) {
    const Example& example = finding.example.value();
    return std::tuple(example.shape.goal.harm, example.shape.goal.check, example.faults.size(),
                      -finding.runs);
  });
  return found;
}

void require_tested(const ExploreResult& result) {
  const Location where{result.scenario.name};
  switch (result.depth.value_or(Depth::kTested)) {
    case Depth::kNoFault:
      throw InputError(where, "no fault was tried, so nothing was tested",
                       "The first run has no fault. Raise --runs.");
    case Depth::kNoEffect:
      throw InputError(
          where, "no fault had any effect, so nothing was tested",
          "Raise --runs, allow more kinds of --faults, or give the scenario `events` or a `load`.");
    case Depth::kNoTimeToAct:
      throw InputError(
          where,
          fmt::format("the run ends at {}, before the controllers have had time to act on a fault",
                      format_duration(result.scenario.duration)),
          fmt::format(
              "They need {} after a fault, and after the scenario's first event. Make `duration` longer.",
              format_duration(result.time_to_act)));
    case Depth::kTested: return;
  }
}

}  // namespace scalerace::explore
