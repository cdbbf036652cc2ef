#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/api/settings.h"
#include "models/common/explain/answer.h"
#include "sim/setting.h"

namespace scalerace {

// Collects changes of one program's flags, each as values for `--set`.
class FlagChanges {
 public:
  // The flags that `settings` points into must outlive it.
  FlagChanges(std::string_view section, SettingList settings, Version version)
      : section_(section), settings_(std::move(settings)), version_(version) {}

  // False, and nothing is added, if the release lacks the flag or it has that value already.
  bool add(std::string_view flag, std::string value);
  bool add(std::string_view flag, Duration value) { return add(flag, format_duration(value)); }
  // Raises PREFIX-qps and PREFIX-burst together.
  void raise_rate_limit(const std::string& prefix, api::RateLimit now);

  std::vector<explain::SettingValues> all;

 private:
  std::string_view section_;
  SettingList settings_;
  Version version_;
};

// Whether it waited for its own client's rate limiter, or was given up because of that wait.
inline bool was_rate_limited(const record::Request& request) { return request.sent - request.asked >= 100ms; }

}  // namespace scalerace
