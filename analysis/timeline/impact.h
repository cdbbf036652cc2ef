#pragma once

#include <optional>
#include <string>
#include <vector>

#include "import/logs/logs.h"

namespace scalerace {

struct Timeline;

// What an incident cost, as far as the logs show. Each number is a lower bound.
struct Impact {
  // From when to when something lasted. It has no end if it outlasts the logs.
  struct Period {
    Time from{};
    std::optional<Time> until{};
  };
  struct LostNodes {
    std::vector<std::string> names;
    int inferred = 0;  // of their deletions
    int pods = 0;      // that were evicted from them
    Period period;     // until their groups had as many new nodes Ready
  };
  // A target or a count of replicas below its minimum.
  struct Shortfall {
    std::string subject;
    int64_t lowest = 0;
    int64_t minimum = 0;
    Period period;
  };

  LostNodes wrongly_removed;
  LostNodes failed;          // that MCM replaced as unhealthy
  int64_t pending_pods = 0;  // that the autoscaler found without a node, from the first cause on
  Duration longest_wait{};
  int extra_nodes = 0;  // requested twice
  std::vector<Shortfall> shortfalls;
  std::optional<Period> stall;  // in which no group could scale
};

// The timeline has its judgement and its troubles.
Impact impact_of(const logs::Logs& logs, const Timeline& timeline);

}  // namespace scalerace
