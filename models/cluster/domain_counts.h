#pragma once

#include <vector>

#include "models/cluster/node_tallies.h"
#include "models/objects/placement_rules.h"

namespace scalerace::cluster {

// The pods of one counter in each of its domains. A domain is a slot if the counter goes by hostname.
class DomainCounts {
 public:
  void add(const Counter& counter, int domain, Tally change) {
    total_ += change;
    if (domain == kNoDomain) return;
    in_domains_ += change;
    if (counter.topology != kByHostname) {
      if (std::ssize(by_label_) <= domain) by_label_.resize(static_cast<size_t>(domain) + 1);
      by_label_[static_cast<size_t>(domain)] += change;
      return;
    }
    const int live = by_node_.add(domain, change).live;
    if (!counter.has_levels || change.live == 0) return;
    const auto level = static_cast<size_t>(change.live > 0 ? live - 1 : live);
    if (nodes_above_.size() <= level) nodes_above_.resize(level + 1);
    nodes_above_[level] += change.live;
  }

  const NodeTallies& by_node() const { return by_node_; }
  Tally in(int domain) const {
    return static_cast<size_t>(domain) < by_label_.size() ? by_label_[static_cast<size_t>(domain)] : Tally{};
  }
  Tally total() const { return total_; }
  Tally in_domains() const { return in_domains_; }  // without those on nodes that lack the label
  // At k: how many nodes hold more than k live pods. Kept only for a counter with levels.
  const std::vector<int>& nodes_above() const { return nodes_above_; }

 private:
  Tally total_;
  Tally in_domains_;
  NodeTallies by_node_;
  std::vector<Tally> by_label_;
  std::vector<int> nodes_above_;
};

}  // namespace scalerace::cluster
