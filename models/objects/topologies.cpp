#include "models/objects/topologies.h"

#include "models/objects/catalog.h"

namespace scalerace {

Topologies::Topologies(const Catalog& catalog) {
  add(kHostnameLabel, catalog);
  add(kZoneLabel, catalog);
}

TopologyId Topologies::add(std::string_view key, const Catalog& catalog) {
  if (const auto known = ids_.find(key); known != ids_.end()) return known->second;
  const TopologyId id = ids_.emplace(key, TopologyId::at(all_.size())).first->second;
  Topology& topology = all_.emplace_back(Topology{.key = std::string(key)});
  for (size_t shape = 0; shape < catalog.shapes(); ++shape) {
    const Labels& labels = catalog.labels(ShapeId::at(shape));
    const auto label = labels.find(key);
    topology.by_shape.push_back(label == labels.end() ? kNoDomain : add_domain(id, label->second));
  }
  topology.with_shapes = static_cast<int>(topology.names.size());
  return id;
}

int Topologies::add_domain(TopologyId topology, std::string_view value) {
  Topology& found = all_[topology.index()];
  const auto [entry, is_new] = found.numbers.emplace(value, static_cast<int>(found.names.size()));
  if (is_new) found.names.emplace_back(value);
  return entry->second;
}

}  // namespace scalerace
