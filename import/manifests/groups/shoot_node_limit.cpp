#include <bit>

#include "import/manifests/groups/groups.h"

namespace scalerace::manifests {
namespace {

constexpr int kDefaultMaxPods = 110;
constexpr int kDefaultIpv6Mask = 64;

struct Network {
  Value cidr;
  int bits = 0;  // of an address
  int prefix = 0;
};

struct NodeLimit {
  int nodes = 0;
  Value source;
  std::string_view by;
};

std::optional<Network> read_network(const Value& networking, std::string_view key, Reading& reading) {
  const Value cidr = reading.needed.value_in(networking, key);
  if (cidr.is_null()) return std::nullopt;
  const std::string name = fmt::format("networking.{}", key);
  const auto [address, length] = cut(read_text(cidr, name), '/');
  const int bits = contains(address, ":") ? 128 : 32;
  const double prefix = std::ranges::all_of(length, is_digit) ? parse_number(length).value_or(0) : 0;
  if (prefix < 1 || prefix > bits) refuse_value(cidr, name, "a CIDR", "Write it as in `100.96.0.0/11`.");
  return Network{cidr, bits, static_cast<int>(prefix)};
}

// Upstream: calculateDefaultNodeCIDRMaskSize. Each node gets twice as many addresses as it may have pods.
int node_mask(const Value& spec, const Network& pods, NeededValues& needed) {
  const Value& manager = spec["kubernetes"]["kubeControllerManager"];
  const std::optional<int> given = needed.count_in(manager, "nodeCIDRMaskSize");
  if (pods.bits == 128)
    return needed.count_in(manager, "nodeCIDRMaskSizeIPv6").value_or(given.value_or(kDefaultIpv6Mask));
  const auto max_pods_of = [&](const Value& owner) {
    return needed.count_in(owner["kubernetes"]["kubelet"], "maxPods");
  };
  int max_pods = max_pods_of(spec).value_or(kDefaultMaxPods);
  for (const Value& pool : spec["provider"]["workers"].items())
    max_pods = std::max(max_pods, max_pods_of(pool).value_or(0));
  return given.value_or(32 - std::countr_zero(std::bit_ceil(2 * static_cast<uint64_t>(max_pods))));
}

// 0, which is no limit, if it is beyond an int.
int two_to_the(int exponent) { return exponent > 30 ? 0 : 1 << std::max(exponent, 0); }

}  // namespace

// Upstream: Botanist.CalculateMaxNodesTotal, in gardener/gardener.
void limit_nodes_of_shoot(const Value& spec, const Value& profile_limit, Reading& reading) {
  std::vector<NodeLimit> limits{
      {reading.needed.count(profile_limit, "maxNodesTotal").value_or(0), profile_limit, "the CloudProfile"}};
  if (const std::optional<Network> pods = read_network(spec["networking"], "pods", reading)) {
    limits.push_back(
        {two_to_the(node_mask(spec, *pods, reading.needed) - pods->prefix), pods->cidr, "the pod network"});
  }
  if (const std::optional<Network> nodes = read_network(spec["networking"], "nodes", reading)) {
    limits.push_back({two_to_the(nodes->bits - nodes->prefix) - (nodes->bits == 32 ? 2 : 0), nodes->cidr,
                      "the node network"});
  }
  std::erase_if(limits, [](const NodeLimit& limit) { return limit.nodes <= 0; });
  if (limits.empty()) return;
  const NodeLimit& least = *std::ranges::min_element(limits, {}, &NodeLimit::nodes);
  reading.cluster.autoscaler.flags.set("max-nodes-total", integer_at(least.nodes, least.source));
  double maxima = 0;
  for (const Group& group : reading.cluster.groups)
    maxima += parse_number(group.fields["max"].text()).value_or(0);
  if (maxima <= least.nodes) return;
  reading.notes.warnings.add_at(
      least.source.where(),
      fmt::format(
          "{} allows only {} nodes, fewer than the pools' maximums. Gardener stops the autoscaler there.",
          least.by, least.nodes));
}

}  // namespace scalerace::manifests
