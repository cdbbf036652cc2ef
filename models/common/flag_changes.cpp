#include "models/common/flag_changes.h"

#include <fmt/core.h>

#include "models/common/explain/query.h"

namespace scalerace {

bool FlagChanges::add(std::string_view flag, std::string value) {
  explain::SettingValues change = explain::flag_change(settings_, version_, section_, flag, std::move(value));
  if (change.empty()) return false;
  all.push_back(std::move(change));
  return true;
}

void FlagChanges::raise_rate_limit(const std::string& prefix, api::RateLimit now) {
  constexpr double kLeastQps = 100;
  const double qps = std::max(kLeastQps, 5 * now.qps);
  all.push_back({{fmt::format("{}.{}-qps", section_, prefix), fmt::format("{:.0f}", qps)},
                 {fmt::format("{}.{}-burst", section_, prefix),
                  fmt::format("{:.0f}", std::max<double>(2 * qps, now.burst))}});
}

}  // namespace scalerace
