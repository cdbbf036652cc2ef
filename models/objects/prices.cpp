#include "models/objects/prices.h"

#include <algorithm>

namespace scalerace {
namespace {

// These two give the list prices of m5.large (2 cores, 8 GiB, $0.096) and r5.large (2 cores, 16 GiB, $0.126).
constexpr double kDollarsPerCore = 0.033;
constexpr double kDollarsPerGibibyte = 0.00375;

}  // namespace

double price_by_size(const NodeGroupSpec& group) {
  const auto amount = [&](std::string_view resource) {
    const auto found = group.node.allocatable.find(resource);
    return found == group.node.allocatable.end() ? 0.0 : static_cast<double>(found->second.milli) / 1000;
  };
  return amount("cpu") * kDollarsPerCore + amount("memory") / (1 << 30) * kDollarsPerGibibyte;
}

bool has_prices(const std::vector<NodeGroupSpec>& groups) {
  return std::ranges::any_of(groups,
                             [](const NodeGroupSpec& group) { return group.price_per_hour.has_value(); });
}

std::vector<double> hourly_prices(const std::vector<NodeGroupSpec>& groups) {
  double given = 0;
  double by_size = 0;
  for (const NodeGroupSpec& group : groups) {
    given += group.price_per_hour.value_or(0);
    by_size += group.price_per_hour ? price_by_size(group) : 0;
  }
  const double rate = given > 0 && by_size > 0 ? given / by_size : 1;
  std::vector<double> prices;
  prices.reserve(groups.size());
  for (const NodeGroupSpec& group : groups)
    prices.push_back(group.price_per_hour.value_or(rate * price_by_size(group)));
  return prices;
}

}  // namespace scalerace
