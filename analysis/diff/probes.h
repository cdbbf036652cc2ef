#pragma once

#include <array>
#include <optional>
#include <vector>

#include "scenarios/format/scenario.h"

namespace scalerace {

// The situations that `diff` tries when it is given no scenario.
enum class Probe { kSpike, kDrop, kLostNode, kShortage };
constexpr auto enum_names(Probe) { return std::array{"spike", "drop", "lost-node", "shortage"}; }

constexpr Duration kSpikeLength = 30min;

// Makes the probes of a change. All sizes and times come from the base, so both sides meet the same demand.
class Probes {
 public:
  Probes(Scenario base, const Scenario& head);

  // Those that have something to act on.
  std::vector<Probe> useful() const;

  // `side` with the probe's duration, load and events.
  Scenario apply(Probe probe, Scenario side) const;

 private:
  struct Demand {
    Time at;
    double factor;  // of the base's replicas and load
  };

  std::vector<Demand> demand(Probe probe) const;
  void add_demand(Probe probe, Scenario& side) const;
  void add_filler(Probe probe, Scenario& side) const;
  void add_fault(Probe probe, Scenario& side) const;

  Scenario base_;
  Duration phase_;                              // long enough for the base to remove its spare nodes
  std::optional<NodeGroupSpec> filled_group_;   // the one that the filler pods are sized for
  std::optional<NodeGroupSpec> largest_group_;  // of those that both sides have
};

}  // namespace scalerace
