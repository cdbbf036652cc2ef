#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "models/objects/ids.h"
#include "scenarios/format/reader.h"

namespace scalerace::fields {

// What bindings share while one document is read.
class Reading {
 public:
  Reading(const Value& document, const ReadOptions& options);

  const ReadOptions& options() const { return options_; }

  // Both throw an InputError with the nearest name.
  GroupId group_named(const Value& name) const;
  WorkloadId workload_named(const Value& name) const;

  // Begins an item of `nodeGroups` or `workloads`.
  void enter(std::string_view list, const Value& item);
  void leave() { subject_.clear(); }
  const Value& item() const { return item_; }

  // Reports a field, by its path within the current item, as read but not modelled.
  void ignore(std::string_view path, std::string why, const Value& source, bool hard_placement_rule = false);
  std::vector<Ignored> take_ignored() { return std::move(ignored_); }

  void count_points(size_t points, const Value& source);

  // The compact writer reads its own output to learn which values only repeat a default.
  void collect_redundant(std::set<const Value*>& into) { redundant_ = &into; }
  std::set<const Value*>* redundant() const { return redundant_; }

 private:
  using Positions = std::map<std::string, size_t, std::less<>>;

  const ReadOptions& options_;
  Positions groups_;
  Positions workloads_;
  Value item_;
  std::string subject_;
  std::vector<Ignored> ignored_;
  std::set<std::string> ignored_names_;
  int64_t points_ = 0;
  std::set<const Value*>* redundant_ = nullptr;
};

}  // namespace scalerace::fields
