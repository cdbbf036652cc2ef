#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "checks/judgement.h"

// Pods that wait for a node, which no check minds if no group could take them.
namespace scalerace {

struct Waiting {
  std::string workload;
  int64_t at_end = 0;  // pods without a node when the run ends
  Duration longest{};  // that it had some pod without a node, unbroken
};

// For each workload that ever had a pending pod, in the scenario's order.
std::vector<Waiting> waiting_in(const Judgement& judgement, Time end);

}  // namespace scalerace
