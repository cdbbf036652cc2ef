#include "tests/import/manifests/loading.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "import/load.h"
#include "input/text.h"
#include "tests/support/files.h"

namespace scalerace::testing {
namespace {

template <class Item>
const Item& item_named(const std::vector<Item>& items, std::string_view name) {
  const auto found = std::ranges::find(items, name, &Item::name);
  if (found == items.end()) throw std::out_of_range(fmt::format("nothing is called {}", name));
  return *found;
}

template <class Load>
std::string error_of(Load load) {
  try {
    load();
    return "";
  } catch (const InputError& error) {
    return fmt::format("{}:{}: {}. {}", std::filesystem::path(error.where().file).filename().string(),
                       error.where().line, error.what(), error.hint());
  }
}

}  // namespace

Scenario load_paths(const Texts& paths, const Texts& sets, bool lenient) {
  LoadRequest request{.manifests = paths, .lenient = lenient};
  request.overrides.push_back(parse_override("systemPods=none"));
  for (const std::string& set : sets) request.overrides.push_back(parse_override(set));
  return ScenarioSource(request).scenario();
}

Scenario load_texts(const Texts& files, const Texts& sets, bool lenient) {
  const ScratchFolder folder;
  Texts paths;
  for (const std::string& text : files)
    paths.push_back(folder.write(fmt::format("{}.yaml", paths.size() + 1), text));
  return load_paths(paths, sets, lenient);
}

std::string error_of_paths(const Texts& paths, const Texts& sets) {
  return error_of([&] { load_paths(paths, sets); });
}

std::string error_of_texts(const Texts& files, const Texts& sets) {
  return error_of([&] { load_texts(files, sets); });
}

const NodeGroupSpec& group_named(const Scenario& scenario, std::string_view name) {
  return item_named(scenario.groups, name);
}
const WorkloadSpec& workload_named(const Scenario& scenario, std::string_view name) {
  return item_named(scenario.workloads, name);
}
const Ignored& ignored_named(const Scenario& scenario, std::string_view name) {
  return item_named(scenario.ignored, name);
}

std::string bounds_of(const Scenario& scenario) {
  Texts groups;
  for (const NodeGroupSpec& group : scenario.groups)
    groups.push_back(fmt::format("{} {}-{} at {}", group.name, group.min, group.max, group.size));
  return fmt::format("{}", fmt::join(groups, ", "));
}

std::string amounts_of(const ResourceList& resources) {
  Texts amounts;
  for (const auto& [name, amount] : resources) amounts.push_back(name + "=" + to_string(amount));
  return fmt::format("{}", fmt::join(amounts, " "));
}

bool mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool mentions(const Texts& lines, std::string_view part) {
  return std::ranges::any_of(lines, [&](const std::string& line) { return mentions(line, part); });
}

std::string deployment(std::string_view name, int replicas, std::string_view cpu, std::string_view pod) {
  return fmt::format(R"(---
apiVersion: apps/v1
kind: Deployment
metadata: {{name: {0}}}
spec:
  replicas: {1}
  template:
    metadata: {{labels: {{app: {0}}}}}
    spec: {{containers: [{{resources: {{requests: {{cpu: {2}}}}}}}], {3}}}
)",
                     name, replicas, cpu, pod);
}

std::string node(std::string_view name, std::string_view labels, std::string_view spec) {
  return fmt::format(R"(---
apiVersion: v1
kind: Node
metadata: {{name: {0}, labels: {{kubernetes.io/hostname: {0}, {1}}}}}
spec: {{{2}}}
status: {{allocatable: {{cpu: "4", memory: 16Gi, pods: "110", hugepages-2Mi: "0"}}}}
)",
                     name, labels, spec);
}

}  // namespace scalerace::testing
