#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scenarios/format/scenario.h"

namespace scalerace::testing {

using Texts = std::vector<std::string>;

// As `-f PATH... --set SET...`; with `lenient`, as `show` does. No system pods are added, unless a SET asks.
Scenario load_paths(const Texts& paths, const Texts& sets = {}, bool lenient = false);

// The same for files with these contents, called 1.yaml, 2.yaml and so on.
Scenario load_texts(const Texts& files, const Texts& sets = {}, bool lenient = false);

// `FILE:LINE: cause. hint`, without the file's folder. Empty if it loads.
std::string error_of_paths(const Texts& paths, const Texts& sets = {});
std::string error_of_texts(const Texts& files, const Texts& sets = {});

// These throw if there is none of the name.
const NodeGroupSpec& group_named(const Scenario& scenario, std::string_view name);
const WorkloadSpec& workload_named(const Scenario& scenario, std::string_view name);
const Ignored& ignored_named(const Scenario& scenario, std::string_view name);

// `a 1-6 at 4, b 0-2 at 0`
std::string bounds_of(const Scenario& scenario);
// `cpu=2 memory=8Gi`
std::string amounts_of(const ResourceList& resources);

bool mentions(std::string_view text, std::string_view part);
bool mentions(const Texts& lines, std::string_view part);
inline bool mentions(const std::vector<Note>& notes, std::string_view part) {
  return mentions(texts_of(notes), part);
}

// A Deployment whose pods have the label `app: NAME`. `pod` holds further fields of their spec, in flow
// style.
std::string deployment(std::string_view name, int replicas, std::string_view cpu, std::string_view pod = "");
// A node with 4 cores and 16Gi.
std::string node(std::string_view name, std::string_view labels, std::string_view spec = "");

}  // namespace scalerace::testing
