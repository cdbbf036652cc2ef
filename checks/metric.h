#pragma once

#include <array>

namespace scalerace {

enum class Metric {
  kNodeHours,
  kCost,
  kPendingPodSeconds,
  kPendingP99,
  kEvictions,
  kOverloadSeconds,
  kPodsCreated,
  kMachinesCreated,
  kMachinesDeleted,
  kApiRequests,
};
constexpr auto enum_names(Metric) {
  return std::array{"nodeHours",       "cost",        "pendingPodSeconds", "pendingP99",      "evictions",
                    "overloadSeconds", "podsCreated", "machinesCreated",   "machinesDeleted", "apiRequests"};
}

}  // namespace scalerace
