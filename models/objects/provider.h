#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "models/objects/actor.h"
#include "models/objects/settings_map.h"
#include "sim/version.h"

namespace scalerace {

// Each model that runs the machines of node groups declares one as a constant.
struct ProviderInfo {
  std::string_view name;
  bool can_roll_out = false;
  // A warning if it cannot work with an autoscaler that names its removals in a ledger.
  std::optional<std::string> (*ledger_warning)(const SettingsMap& settings, Version autoscaler) = nullptr;
  bool reports_gpus = true;  // Upstream: CloudProvider.GetNodeGpuConfig.
  NoCopy no_copy{};
};

inline constexpr ProviderInfo kNoProvider{"none"};

// What runs a group's machines.
class Provider {
 public:
  constexpr Provider() = default;
  constexpr Provider(const ProviderInfo& info) : info_(&info) {}

  constexpr const ProviderInfo* operator->() const { return info_; }
  bool operator==(const Provider&) const = default;

 private:
  const ProviderInfo* info_ = &kNoProvider;
};

constexpr std::string_view name_of(Provider provider) { return provider->name; }

}  // namespace scalerace
