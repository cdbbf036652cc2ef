#pragma once

#include <array>
#include <string>
#include <vector>

#include "scenarios/format/scenario.h"

namespace scalerace {

// How well a modelled release is known.
enum class Backing { kRecorded, kUnrecorded, kNewerThanModelled, kOlderThanModelled };
constexpr auto enum_names(Backing) { return std::array{"recorded", "unrecorded", "newer", "older"}; }

struct ModelledRelease {
  std::string program;  // `autoscaler`, `mcm` or `hpa`
  std::string version;
  Backing backing{};
  std::string modelled_as;  // the nearest modelled version, if it is newer or older than all of them
};

// The releases of the programs that run in the scenario.
std::vector<ModelledRelease> releases_in(const Scenario& scenario);

}  // namespace scalerace
