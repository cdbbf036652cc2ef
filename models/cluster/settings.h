#pragma once

#include "sim/enum_names.h"
#include "sim/time.h"

namespace scalerace::cluster {

enum class SchedulerProfile { kBalanced, kBinPacking };
constexpr auto enum_names(SchedulerProfile) { return std::array{"balanced", "bin-packing"}; }

struct Settings {
  SchedulerProfile profile = SchedulerProfile::kBalanced;
  Duration node_monitor_grace_period = 50s;
};

}  // namespace scalerace::cluster
