#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "analysis/diff/sides.h"

namespace scalerace {

// Finds the change that brings a harm about, by bisection: it tries the base with its first so many changes.
class CulpritSearch {
 public:
  // Whether the cluster with so many changes has the harm. Empty if that cannot be told, which ends the
  // search.
  using Test = std::function<std::optional<bool>(size_t count)>;

  CulpritSearch(const ScenarioSides& sides, const std::vector<SettingChange>& changes);

  // The most tests that one search takes.
  int steps() const;

  // Null if those changes are not valid without later ones, as a higher minimum without the higher maximum.
  const Scenario* cluster_with(size_t count);

  // Positions among the changes: one, or the few that cannot be parted.
  std::vector<size_t> find(const Test& has_harm);
  // After `find`: the counts of changes without the culprit, and with it.
  std::pair<size_t, size_t> bounds() const { return bounds_; }
  size_t size() const { return positions_.size(); }

 private:
  std::optional<size_t> valid_count_between(size_t low, size_t high);

  const ScenarioSides& sides_;
  std::vector<size_t> positions_;
  std::vector<const SettingChange*> changes_;
  std::map<size_t, std::optional<Scenario>> clusters_;
  std::pair<size_t, size_t> bounds_;
};

}  // namespace scalerace
