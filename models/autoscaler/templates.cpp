#include "models/autoscaler/templates.h"

#include <algorithm>
#include <array>

#include "models/autoscaler/taint_config.h"

namespace scalerace::autoscaler {
namespace {

constexpr Duration kStabilizationDelay = 1min;
constexpr int kSmallMapSlots = 8;  // Go: abi.MapGroupSlots

// Upstream: BuildKubeProxy. Both providers put it on their templates, even beside a kube-proxy DaemonSet.
constexpr Resources kKubeProxy{{100, 0, 1000}};

// Upstream: buildGenericLabels and UpdateDeprecatedLabels.
bool is_generic_label(std::string_view key) {
  constexpr auto kKeys = std::to_array<std::string_view>({"kubernetes.io/os", "kubernetes.io/arch",
                                                          "node.kubernetes.io/instance-type",
                                                          "topology.kubernetes.io/region", kZoneLabel});
  return std::ranges::count(kKeys, key) > 0 || key.starts_with("beta.kubernetes.io/") ||
         key.starts_with("failure-domain.beta.kubernetes.io/");
}

// Upstream: AwsManager.buildNodeFromTemplate, and its like in the other providers.
NodeSpec told_of(const NodeSpec& real, const NodeGroupSpec& group, const AutoscalerBuild& build) {
  const TemplateSpec& told = group.node_template;
  const bool asks_eks = group.managed && build.asks_eks;
  NodeSpec node = real;
  for (const auto& [resource, amount] : told.allocatable) node.allocatable[resource] = amount;
  if (told.labels) {
    node.labels = *told.labels;
    for (const auto& [key, value] : real.labels) {
      if (is_generic_label(key) || std::ranges::count(build.template_zone_labels, key) > 0) {
        node.labels.emplace(key, value);
      } else if (asks_eks && !is_zone_label(key)) {
        node.labels[key] = value;
      }
    }
  }
  if (!told.taints) return node;
  if (!asks_eks) node.taints.clear();
  node.taints.insert(node.taints.end(), told.taints->begin(), told.taints->end());
  return node;
}

// Upstream: SanitizeTaints.
NodeSpec sanitized(NodeSpec node, const Flags& flags) {
  std::erase_if(node.taints, [&](const Taint& taint) {
    return is_startup_taint(flags, taint.key) || is_status_taint(flags, taint.key);
  });
  return node;
}

// The provider describes the first machine type in the first zone, but on Azure in any zone.
size_t shapes_told(const NodeGroupSpec& group) {
  return group.cloud == CloudName::kAzure ? std::max<size_t>(1, group.zones.size()) : 1;
}

}  // namespace

std::vector<ShapeSpec> template_shapes(const std::vector<NodeGroupSpec>& groups, const Settings& settings) {
  std::vector<ShapeSpec> shapes;
  for (size_t index = 0; index < groups.size(); ++index) {
    const NodeGroupSpec& group = groups[index];
    const AutoscalerBuild build = group.provider->autoscaler_build(settings.version);
    const std::vector<ShapeSpec> all = shapes_of(group);
    for (size_t position = 0; position < all.size(); ++position) {
      const NodeSpec& real = all[position].node;
      const auto add = [&](const NodeSpec& believed, bool from_provider) {
        NodeSpec node = sanitized(believed, settings.flags);
        if (node.allocatable == real.allocatable && node.labels == real.labels && node.taints == real.taints)
          return;
        Offering offering = all[position].offering;
        // A tag may name another zone than the first.
        if (from_provider && group.node_template.labels && group.node_template.labels->contains(kZoneLabel))
          offering.zone = node.labels.find(kZoneLabel)->second;
        shapes.push_back(
            {std::move(node), std::move(offering), {}, GroupId::at(index), position, from_provider});
      };
      add(real, false);
      if (position < shapes_told(group)) add(told_of(real, group, build), true);
    }
  }
  return shapes;
}

Templates::Templates(Context& context, const ClusterStateRegistry& registry)
    : context_(context),
      registry_(registry),
      groups_(context.catalog.groups().size()),
      map_seed_(context.program.random.stream("node map").next()) {
  for (const GroupId group : context.groups) {
    const NodeGroupSpec& spec = context.catalog.spec(group);
    groups_[group.index()].build = spec.provider->autoscaler_build(context.settings.version);
    if (spec.min > 0 || !build(group).forgets_template_at_zero) to_cache_.push_back(group);
  }
}

void Templates::update(const Loop& loop) {
  now_ = loop.now;
  random_ = loop.random;
  note_small_map();
  std::erase_if(to_cache_, [this](GroupId group) {
    const ShapeId copied = shape_to_copy(group);
    if (copied.valid()) groups_[group.index()].cached = copied;
    return copied.valid() && context_.catalog.shapes_of(group).size() == 1;
  });
}

NodeTemplate Templates::of(GroupId group) const {
  const Catalog& catalog = context_.catalog;
  const ShapeId cached = groups_[group.index()].cached;
  if (const ShapeId real = cached.valid() ? cached : shape_to_copy(group); real.valid())
    return {group, catalog.copied_shape(real), catalog.room(catalog.copied_shape(real))};
  const size_t position = random_.stream(group.index()).below(shapes_told(catalog.spec(group)));
  const ShapeId shape = catalog.told_shape(catalog.shapes_of(group)[position]);
  NodeTemplate made{group, shape, catalog.room(shape), true};
  made.room -= kKubeProxy;
  return made;
}

// Upstream: isNodeGoodTemplateCandidate.
bool Templates::is_good_candidate(const Node& node) const {
  const bool settled =
      !context_.release.template_node_must_settle || node.status.ready_changed + kStabilizationDelay < now_;
  return settled && !node.spec.cordoned && !node.spec.tainted_since && context_.manages(node) &&
         registry_.readiness(node.group).state_of(node, now_) == NodeState::kReady;
}

void Templates::note_small_map() {
  small_map_.clear();
  for (size_t index = 0; index < groups_.size(); ++index) {
    const IdSet<MachineId>& members = context_.view.members(GroupId::at(index));
    if (small_map_.size() + members.size() > kSmallMapSlots) return small_map_.clear();
    for (const MachineId node : members) small_map_.insert(node);
  }
}

// The whole range of the result is one round through the map. A small map is filled in order, and a larger
// one by hash.
uint64_t Templates::place_in_map(MachineId node) const {
  if (small_map_.empty()) return scramble(map_seed_ + node.index());
  const auto slot = static_cast<uint64_t>(std::ranges::lower_bound(small_map_, node) - small_map_.begin());
  return slot * (UINT64_MAX / kSmallMapSlots);
}

// Upstream takes the first good node of a list that comes from a Go map. Each loop goes round the map from a
// random slot, so a node's chance is the gap before it, and stays low or high from loop to loop.
ShapeId Templates::shape_to_copy(GroupId group) const {
  const uint64_t start = random_.stream(group.index()).next();
  uint64_t nearest = UINT64_MAX;
  ShapeId shape;
  for (const MachineId id : context_.view.members(group)) {
    const uint64_t distance = place_in_map(id) - start;
    if (distance > nearest || !is_good_candidate(*context_.view.node(id))) continue;
    nearest = distance;
    shape = context_.view.node(id)->shape;
  }
  return shape;
}

}  // namespace scalerace::autoscaler
