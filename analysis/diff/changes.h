#pragma once

#include <array>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analysis/diff/renames.h"
#include "import/manifests/manifests.h"

// What differs between two sets of manifests, before anything is run.
namespace scalerace {

enum class Coverage { kExercised, kNotExercised, kOverridden, kNotModelled };
constexpr auto enum_names(Coverage) {
  return std::array{"exercised", "not exercised", "overridden", "not modelled"};
}

// A line of the head, or of the base if the head has nothing in its place.
struct ChangedLine {
  Location where{};
  bool in_base = false;
};

// A setting that differs between two sets of manifests.
struct SettingChange {
  std::string path;
  // As YAML; empty on a side that lacks it. Of what is not modelled no value is kept: it may be a secret.
  std::optional<std::string> base{};
  std::optional<std::string> head{};
  Coverage coverage = Coverage::kNotExercised;
  ChangedLine line{};
  std::string item{};     // `workloads.NAME` or `nodeGroups.NAME`, if the setting is one or is in one
  std::string undo{};     // the value for `--set` that takes it back
  std::string why{};      // it is not judged
  bool accepted = false;  // by `allowIgnored`

  bool is_judged() const { return is_any(coverage, Coverage::kExercised, Coverage::kNotExercised); }
  // Such as `hpa.maxReplicas`; empty for a whole item.
  std::string_view field() const {
    return std::string_view(path).substr(std::min(item.size() + 1, path.size()));
  }
};

// The value of a whole node group, workload, HPA or disruption budget.
constexpr const char* kWholeItem = "present";

// One side's manifests, and the scenario that they make on their own.
struct ManifestSide {
  const Manifests* manifests;
  Value settings;  // all of that scenario
};

// Those that are modelled, in order of path. They are under the head's names.
std::vector<SettingChange> changed_settings(const ManifestSide& base, const ManifestSide& head,
                                            const Renames& renames);

// The path of every setting in which two scenario documents differ, and of what holds each.
std::set<std::string> differing_paths(const Value& base, const Value& head, const Renames& renames);

// Where two values first differ. With a `key`, a difference under that key goes before others.
std::optional<ChangedLine> first_difference(const Value& base, const Value& head, std::string_view key = {});

// Those of the head that the base lacks. One is not new for another file or line, or for
// being about fewer subjects.
std::vector<std::string> new_warnings(const std::vector<Note>& base, const std::vector<Note>& head);

}  // namespace scalerace
