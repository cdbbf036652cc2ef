#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/objects/provider.h"
#include "models/objects/quantity.h"
#include "models/objects/selectors.h"
#include "sim/time.h"

namespace scalerace {

// What every node of a group looks like.
struct NodeSpec {
  ResourceList allocatable;  // holds cpu, memory and pods, unless the group's maximum is 0
  Labels labels;
  std::vector<Taint> taints;
  // Taints that a new node keeps for `startup_time` after it is Ready, as a network agent's does.
  std::vector<Taint> startup_taints;
};

struct NodeGroupSpec {
  std::string name;
  Provider provider;
  std::string zone;
  int min = 0;
  int max = 0;
  int size = 0;
  bool autoscaled = true;
  std::string machine_type;
  NodeSpec node;
  Delay create_time = Delay::fixed(2s);
  Delay boot_time = Delay::fixed(90s);
  Delay ready_time = Delay::fixed(5s);
  Delay startup_time = Delay::fixed(30s);
  Delay delete_time = Delay::fixed(30s);
  IntOrPercent max_surge{1};
  IntOrPercent max_unavailable{0};
  int min_ready_seconds = 0;
  std::optional<int> priority;  // for the priority expander; without one, used only if no other can serve
  std::optional<double> price_per_hour;
  SettingsMap settings;  // those that models add to a group
};

}  // namespace scalerace
