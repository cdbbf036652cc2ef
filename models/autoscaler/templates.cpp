#include "models/autoscaler/templates.h"

#include <algorithm>

#include "models/autoscaler/taint_config.h"

namespace scalerace::autoscaler {
namespace {

constexpr Duration kStabilizationDelay = 1min;

// Upstream: BuildKubeProxy. Both providers put it on their templates, even beside a kube-proxy DaemonSet.
constexpr Resources kKubeProxy{{100, 0, 1000}};

}  // namespace

// Upstream: SanitizeTaints.
std::vector<ShapeSpec> sanitized_shapes(const std::vector<NodeGroupSpec>& groups, const Flags& flags) {
  const auto disregarded = [&](const Taint& taint) {
    return is_startup_taint(flags, taint.key) || is_status_taint(flags, taint.key);
  };
  std::vector<ShapeSpec> shapes;
  for (size_t index = 0; index < groups.size(); ++index) {
    const NodeGroupSpec& group = groups[index];
    if (std::ranges::none_of(group.node.taints, disregarded)) continue;
    shapes.push_back({group.node, group.zone, group.machine_type, GroupId::at(index)});
    std::erase_if(shapes.back().node.taints, disregarded);
  }
  return shapes;
}

Templates::Templates(Context& context, const ClusterStateRegistry& registry)
    : context_(context), registry_(registry), groups_(context.catalog.groups().size()) {
  for (const GroupId group : context.groups) {
    const NodeGroupSpec& spec = context.catalog.spec(group);
    groups_[group.index()].build = spec.provider->autoscaler_build(context.settings.version);
    if (spec.min > 0 || !build(group).forgets_template_at_zero) to_cache_.push_back(group);
  }
}

void Templates::update(Time now) {
  now_ = now;
  std::erase_if(to_cache_, [this](GroupId group) {
    groups_[group.index()].cached = has_node_to_copy(group);
    return groups_[group.index()].cached;
  });
}

NodeTemplate Templates::of(GroupId group) const {
  const ShapeId shape = context_.catalog.sanitized_shape(group);
  NodeTemplate made{group, shape, context_.catalog.room(shape),
                    !groups_[group.index()].cached && !has_node_to_copy(group)};
  if (made.from_provider) made.room -= kKubeProxy;
  return made;
}

// Upstream: isNodeGoodTemplateCandidate.
bool Templates::has_node_to_copy(GroupId group) const {
  return std::ranges::any_of(context_.view.members(group), [&](MachineId id) {
    const Node& node = *context_.view.node(id);
    const bool settled =
        !context_.release.template_node_must_settle || node.status.ready_changed + kStabilizationDelay < now_;
    return settled && !node.spec.cordoned && !node.spec.tainted_since && context_.manages(node) &&
           registry_.readiness(group).state_of(node, now_) == NodeState::kReady;
  });
}

}  // namespace scalerace::autoscaler
