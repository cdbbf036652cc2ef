#pragma once

#include <optional>
#include <string>
#include <vector>

#include "import/logs/history/actions.h"
#include "import/logs/history/census.h"
#include "import/logs/history/script.h"
#include "import/logs/history/target.h"
#include "models/objects/names.h"

namespace scalerace::logs {

struct ReplicaChange {
  const Fact* line = nullptr;
  int to = 0;
};

struct KnownWorkload {
  std::string name;
  // Of a workload whose pods were ordered nodes twice: how many the autoscaler fitted on one. Else 0.
  int pods_per_node = 0;
  int initial = 0;
  std::vector<ReplicaChange> changes;
  std::optional<int> min;  // its HPA's
  std::optional<int> max;
};

// What happened, as far as some logs tell. It points into them.
struct History {
  explicit History(const Logs& of);

  const Logs& logs;
  Census census;
  Actions actions;
  std::vector<TargetHistory> targets;  // by group
  std::vector<KnownWorkload> workloads;
  Names names;
  Script script;
  std::vector<std::string> assumptions;
};

}  // namespace scalerace::logs
