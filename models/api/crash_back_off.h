#pragma once

#include <algorithm>
#include <utility>

#include "sim/time.h"

namespace scalerace::api {

// Upstream: the kubelet's kubeGenericRuntimeManager.doBackOff.
class CrashBackOff {
 public:
  // How long a container that exits now stays down. The first restart has no back-off.
  Duration after_exit(Time now) {
    const bool calm = now - std::exchange(last_exit_, now) > kReset;
    back_off_ = calm ? 0s : std::clamp(back_off_ * 2, kFirst, kLongest);
    return back_off_ + kContainerStart;
  }

 private:
  static constexpr Duration kFirst = 10s;
  static constexpr Duration kLongest = 5min;
  static constexpr Duration kReset = 10min;
  static constexpr Duration kContainerStart = 1s;  // for the kubelet to see the exit, and to start it

  Time last_exit_ = kLongAgo;
  Duration back_off_{};
};

}  // namespace scalerace::api
