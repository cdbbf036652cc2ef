#include "import/manifests/gaps.h"

#include <fmt/format.h>

#include "import/manifests/spelling.h"
#include "import/manifests/values.h"
#include "input/suggest.h"
#include "input/text.h"
#include "input/words.h"

namespace scalerace::manifests {
namespace {

constexpr size_t kMostGroupsInMend = 9;

InputError unknown_size(const std::vector<Value>& groups, bool is_shoot) {
  std::vector<std::string> names;
  std::string sets;
  for (const Value& group : groups) {
    const std::string& name = group["name"].text();
    names.push_back(backticked(name));
    if (names.size() > kMostGroupsInMend) continue;
    sets += fmt::format(" --set nodeGroups.{0}.node.cpu=4 --set nodeGroups.{0}.node.memory=16Gi", name);
  }
  const Value& type = groups.front()["machineType"];
  const std::string subject = fmt::format("node group{} {}", names.size() > 1 ? "s" : "", list_of(names));
  return {first_given({type, groups.front()}).where(),
          type.is_null()
              ? fmt::format("the size of the nodes of {} is unknown", subject)
              : fmt::format("the size of machine type {} is unknown ({})", backticked(type.text()), subject),
          fmt::format("Add {}`kubectl get nodes -o yaml` with -f, or give what a node can allocate:{}",
                      is_shoot ? "the CloudProfile or " : "", sets)};
}

std::string why_no_group(const AutoscalerConfig& config) {
  if (config.discovery.empty()) return {};
  std::string why = ": the autoscaler discovers its groups, so none is listed";
  for (const Value& tag : config.discovery.front().items()) {
    const std::string_view cluster_name = after_last(tag.text(), '/');
    if (!has_placeholder(cluster_name)) continue;
    return why + fmt::format(", and {} (line {}) is unrendered", backticked(cluster_name), tag.where().line);
  }
  return why;
}

}  // namespace

void report_unknown_sizes(const std::vector<Value>& groups, bool is_shoot, std::vector<InputError>& gaps) {
  std::map<std::string, std::vector<Value>> by_type;
  for (const Value& group : groups) by_type[group["machineType"].text()].push_back(group);
  for (const auto& [type, alike] : by_type) gaps.push_back(unknown_size(alike, is_shoot));
}

void report_stops(const Notes& notes, const Value& document, std::vector<InputError>& gaps) {
  std::set<std::string_view> settled;
  for (const Value& name : document["allowIgnored"].items()) settled.insert(name.text());
  for (const auto& [name, error] : notes.stops) {
    if (settled.insert(name).second) gaps.push_back(error);
  }
}

void report_nothing_to_run(const Cluster& cluster, const Value& document, std::vector<InputError>& gaps) {
  if (!is_blank(document["nodeGroups"])) return;
  const std::span<const Member> flags = document["autoscaler"]["flags"].members();
  const AutoscalerConfig& config = cluster.autoscaler;
  if (config.source || !flags.empty()) {
    gaps.emplace_back(
        config.source ? *config.source : flags.front().value.where(),
        "autoscaler flags are given, but no node group to try them on" + why_no_group(config),
        "Add the groups with -f (a Shoot, eksctl's file, `aws autoscaling describe-auto-scaling-groups` or "
        "`kubectl get nodes -o yaml`), "
        "or describe one: --set 'nodeGroups=[{name: workers, min: 1, max: 10, machineType: m5.large}]'");
  } else if (!cluster.first_path.empty() && is_blank(document["workloads"])) {
    gaps.emplace_back(Location{cluster.first_path},
                      "the manifests give no node group and no workload, so there is nothing to run",
                      "Add a Shoot, a MachineDeployment, nodes or Deployments with -f.");
  }
}

}  // namespace scalerace::manifests
