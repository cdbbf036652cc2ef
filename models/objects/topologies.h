#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "models/objects/ids.h"

namespace scalerace {

class Catalog;

using TopologyId = Id<struct TopologyTag>;
constexpr TopologyId kByHostname{0};
constexpr TopologyId kByZone{1};
constexpr int kNoDomain = -1;

// The node labels that rules and volumes go by. Each value of a label is a domain, numbered from 0.
class Topologies {
 public:
  explicit Topologies(const Catalog& catalog);

  TopologyId add(std::string_view key, const Catalog& catalog);
  // A volume can be in a zone that no node is in.
  int add_domain(TopologyId topology, std::string_view value);

  // kNoDomain for a shape without the label. By hostname each node is a domain, and this is 0.
  int domain(TopologyId topology, ShapeId shape) const { return of(topology).by_shape[shape.index()]; }
  // Those that some shape is in. They come first.
  int domains(TopologyId topology) const { return of(topology).with_shapes; }
  const std::string& key(TopologyId topology) const { return of(topology).key; }
  const std::string& name(TopologyId topology, int domain) const {
    return of(topology).names[static_cast<size_t>(domain)];
  }

 private:
  struct Topology {
    std::string key;
    std::vector<int> by_shape;
    int with_shapes = 0;
    std::vector<std::string> names;
    std::map<std::string, int, std::less<>> numbers;
  };

  const Topology& of(TopologyId topology) const { return all_[topology.index()]; }

  std::vector<Topology> all_;
  std::map<std::string, TopologyId, std::less<>> ids_;
};

}  // namespace scalerace
