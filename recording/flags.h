#pragma once

#include <string>
#include <utility>
#include <vector>

#include "models/common/cluster_spec.h"
#include "sim/setting.h"

namespace scalerace::recording {

using FlagValues = std::vector<std::pair<std::string, std::string>>;

// Those whose values differ from the baseline's. The rest is left to the real program's defaults, so that a
// recording tests those too.
FlagValues changed_flags(const SettingList& flags, const SettingList& baseline, Version version);

template <class Flags>
std::vector<std::string> command_line_flags(Flags flags, Flags defaults, Version version) {
  std::vector<std::string> words;
  for (const auto& [name, value] : changed_flags(declare(flags), declare(defaults), version))
    words.push_back("--" + name + "=" + value);
  return words;
}

// Those that the group overrides.
FlagValues own_autoscaler_flags(const ClusterSpec& spec, const NodeGroupSpec& group);

}  // namespace scalerace::recording
