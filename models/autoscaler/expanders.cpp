#include "models/autoscaler/expanders.h"

#include <algorithm>
#include <limits>

namespace scalerace::autoscaler {
namespace {

// The least is the best.
double cost_of(std::string_view expander, const NodeGroupSpec& group, const ExpansionOption& option) {
  constexpr double kLast = std::numeric_limits<double>::max();
  if (expander == "least-waste") return option.waste;
  if (expander == "most-pods") return -option.pods;
  if (expander == "least-nodes") return option.nodes;
  if (expander == "priority") return group.priority && *group.priority >= -1 ? -*group.priority : kLast;
  if (expander == "price")
    return group.price_per_hour ? *group.price_per_hour * option.nodes / option.pods : kLast;
  return 0;
}

}  // namespace

ExpansionOption describe_option(const Catalog& catalog, const NodeTemplate& node, const Estimate& estimate) {
  ExpansionOption option{node.group, estimate.nodes};
  for (const Need& need : estimate.placed) option.pods += need.pods;
  for (const size_t kind : {Resources::kCpu, Resources::kMemory}) {
    const double offered = static_cast<double>(catalog.allocatable(node.shape).amount[kind]) * estimate.nodes;
    double unused = offered;
    for (const Need& need : estimate.placed)
      unused -= static_cast<double>(catalog.request(need.workload).amount[kind]) * need.pods;
    if (offered > 0) option.waste += unused / offered;
  }
  return option;
}

GroupId expand(const Catalog& catalog, const std::vector<std::string>& expanders,
               std::vector<ExpansionOption> options, Random& random) {
  for (const std::string& expander : expanders) {
    const auto cost = [&](const ExpansionOption& option) {
      return cost_of(expander, catalog.spec(option.group), option);
    };
    const double least = cost(*std::ranges::min_element(options, {}, cost));
    std::erase_if(options, [&](const ExpansionOption& option) { return cost(option) > least; });
  }
  return options[random.below(options.size())].group;
}

}  // namespace scalerace::autoscaler
