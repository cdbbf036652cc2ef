#pragma once

#include <memory>
#include <span>

#include "analysis/diff/changes.h"
#include "import/load.h"

namespace scalerace {

// The cluster on both sides, as one scenario file or the manifests alone make it.
struct ScenarioSides {
  ScenarioSides(LoadRequest old_request, LoadRequest new_request);

  // The head, less the changes that are `undone`. Throws InputError if the rest is no valid cluster.
  Scenario head_without(std::span<const SettingChange* const> undone) const;

  LoadRequest base_request;
  LoadRequest head_request;
  Scenario base;
  ScenarioSource head_source;
  Scenario head;
};

// Both sides' manifests, each read once.
class ManifestSides {
 public:
  // If `plan` is among the base's paths, it gives what there is before it is applied.
  ManifestSides(const std::vector<std::string>& base, const std::vector<std::string>& head,
                const std::string& plan);

  const Manifests& base() const { return *base_.read_manifests; }
  const Manifests& head() const { return *head_.read_manifests; }

  ScenarioSides load(const std::optional<std::string>& scenario, const std::vector<Override>& overrides,
                     bool lenient = false) const;

  // The line that keeps the head's autoscaler from a group that the base's scales, if one line does so for
  // all.
  std::optional<ChangedLine> line_that_stops_autoscaler() const;

 private:
  std::optional<Location> removed_part_of_autoscaler() const;
  void drop_hpas_that_lost_their_target();

  LoadRequest base_;
  LoadRequest head_;
};

}  // namespace scalerace
