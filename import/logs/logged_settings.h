#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "import/logs/history/history.h"
#include "input/value.h"
#include "models/autoscaler/settings.h"
#include "models/mcm/settings.h"

namespace scalerace::logs {

// The modelled flags that a program logged when it started, or that the manifests give it.
struct LoggedFlags {
  std::set<std::string, std::less<>> given;
  std::map<std::string, Value> changed;  // from the release's defaults
  std::vector<std::string> refused;      // whose values the model cannot take
};

// The releases and flags that the logs give or imply.
struct LoggedSettings {
  explicit LoggedSettings(const History& history);

  autoscaler::Settings autoscaler;
  const Fact* start = nullptr;  // the line that gives its version
  LoggedFlags autoscaler_flags;
  mcm::Settings mcm;
  const Fact* mcm_start = nullptr;  // likewise
  LoggedFlags manager_flags;
  LoggedFlags machine_controller_flags;
};

}  // namespace scalerace::logs
