#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "input/note.h"
#include "input/value.h"
#include "scenarios/format/scenario.h"

// What differs between two sets of manifests, before anything is run.
namespace scalerace {

enum class Coverage { kExercised, kNotExercised, kOverridden, kNotModelled };
constexpr auto enum_names(Coverage) {
  return std::array{"exercised", "not exercised", "overridden", "not modelled"};
}

// A setting that differs between two sets of manifests.
struct SettingChange {
  std::string path;
  // As YAML; empty on a side that lacks it. Of what is not modelled no value is kept: it may be a secret.
  std::optional<std::string> base;
  std::optional<std::string> head;
  Coverage coverage = Coverage::kNotExercised;
};

// The fields of a scenario document by PATH, as YAML. A whole node group or workload has kWholeItem.
using FlatSettings = std::map<std::string, std::string>;
constexpr const char* kWholeItem = "present";

FlatSettings flatten_settings(const Value& document);

std::optional<std::string> setting_at(const FlatSettings& settings, const std::string& path);

// One side's manifests: the fields that they give, and the scenario that they make on their own.
struct ManifestSide {
  Value fragment;
  Scenario scenario;
};

// In order of path, each kNotModelled or else kNotExercised so far.
std::vector<SettingChange> changed_settings(const ManifestSide& base, const ManifestSide& head);

// Those of the head that the base lacks. One is not new for another file or line, or for
// being about fewer subjects.
std::vector<std::string> new_warnings(const std::vector<Note>& base, const std::vector<Note>& head);

}  // namespace scalerace
