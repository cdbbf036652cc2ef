#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <vector>

#include "input/fields/binding.h"
#include "sim/version.h"

namespace scalerace {

// The releases of one program that are modelled.
struct ReleaseRange {
  Version oldest;
  // Those in which a modelled behaviour or flag changed, or that were recorded; the newest is last. A version
  // without a patch number means the last of these in its minor release. A test holds this to the models.
  std::span<const Version> patches;
};

// How well a modelled release is known.
enum class Backing { kRecorded, kUnrecorded, kNewerThanModelled };
constexpr auto enum_names(Backing) { return std::array{"recorded", "unrecorded", "newer"}; }

struct ModelledRelease {
  std::string program;  // its model's name
  std::string version;
  Backing backing{};
  std::string modelled_as;  // the nearest modelled version, if it is newer than all of them
};

// It is not yet marked as recorded, since that depends on what else runs. See `releases_in`.
ModelledRelease modelled_release(std::string_view program, Version version, const ReleaseRange& range);

fields::Field version_field(Version& slot, const ReleaseRange& range);

}  // namespace scalerace
