#include "running/backing.h"

#include <algorithm>
#include <span>

namespace scalerace {
namespace {

ModelledRelease modelled(std::string program, Version version, Version oldest, Version newest,
                         bool recorded) {
  ModelledRelease release{std::move(program), to_string(version),
                          recorded ? Backing::kRecorded : Backing::kUnrecorded};
  if (version < oldest || version > newest) {
    release.backing = version < oldest ? Backing::kOlderThanModelled : Backing::kNewerThanModelled;
    release.modelled_as = to_string(std::clamp(version, oldest, newest));
  }
  return release;
}

bool is_among(Version version, std::span<const Version> versions) {
  return std::ranges::find(versions, version) != versions.end();
}

}  // namespace

std::vector<ModelledRelease> releases_in(const Scenario& scenario) {
  const auto uses = [&](Provider provider) {
    return std::ranges::count(scenario.groups, provider, &NodeGroupSpec::provider) > 0;
  };
  std::vector<ModelledRelease> releases;
  if (!scenario.groups.empty()) {
    const Version version = scenario.autoscaler.version;
    const bool recorded = (!uses(Provider::kMcm) || is_among(version, autoscaler::kRecordedWithMcm)) &&
                          (!uses(Provider::kAwsAsg) || is_among(version, autoscaler::kRecordedWithAsg));
    releases.push_back(
        modelled("autoscaler", version, autoscaler::kOldestVersion, autoscaler::kNewestVersion, recorded));
  }
  if (uses(Provider::kMcm)) {
    const Version version = scenario.mcm.version;
    releases.push_back(modelled("mcm", version, mcm::kOldestVersion, mcm::kNewestVersion,
                                is_among(version, mcm::kRecordedVersions)));
  }
  if (!workloads_with_hpa(scenario).empty()) {
    const Version version = scenario.hpa.version;
    releases.push_back(modelled("hpa", version, hpa::kOldestVersion, hpa::kNewestVersion,
                                is_among(version, hpa::kRecordedVersions)));
  }
  return releases;
}

}  // namespace scalerace
