#include "recording/flags.h"

#include <fmt/ranges.h>

#include "models/autoscaler/settings.h"
#include "recording/kube/json.h"

namespace scalerace::recording {
namespace {

// A list of choices is one value with commas. Any other list repeats its flag.
std::vector<std::string> values_of(const Setting& flag) {
  const auto spell = [&]<class T>(const T* value) -> std::vector<std::string> {
    if constexpr (std::is_same_v<T, Duration>) {
      return {go_duration(*value)};
    } else if constexpr (std::is_arithmetic_v<T>) {
      return {fmt::format("{}", *value)};
    } else {
      return flag.choices.empty() ? *value : T{fmt::format("{}", fmt::join(*value, ","))};
    }
  };
  return std::visit(spell, flag.value);
}

}  // namespace

FlagValues changed_flags(const SettingList& flags, const SettingList& baseline, Version version) {
  FlagValues changed;
  for (size_t index = 0; index < flags.size(); ++index) {
    const Setting& flag = flags[index];
    if (!flag.exists_in(version) || values_of(flag) == values_of(baseline[index])) continue;
    for (const std::string& value : values_of(flag)) changed.emplace_back(flag.name, value);
  }
  return changed;
}

FlagValues own_autoscaler_flags(const ClusterSpec& spec, const NodeGroupSpec& group) {
  const auto& settings = spec.settings.get<autoscaler::Settings>();
  autoscaler::GroupFlags own = autoscaler::flags_of(group, settings);
  autoscaler::GroupFlags common = settings.flags.group;
  return changed_flags(declare(own), declare(common), settings.version);
}

}  // namespace scalerace::recording
