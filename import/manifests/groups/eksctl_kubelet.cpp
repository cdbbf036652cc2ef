#include "import/manifests/groups/eksctl_kubelet.h"

#include <fmt/format.h>

#include "import/manifests/groups/kubelet_config.h"
#include "import/manifests/spelling.h"
#include "import/manifests/values.h"
#include "input/parse.h"
#include "input/text.h"

namespace scalerace::manifests {
namespace {

constexpr int kEksctlVolumeGibibytes = 80;
constexpr int kMostVolumeGibibytes = 65536;

void read_vpc_cni(const Value& config, KubeletSettings& settings) {
  settings.prefix_delegation = lower_case(config["kubernetesNetworkConfig"]["ipFamily"].text()) == "ipv6";
  for (const Value& addon : config["addons"].items()) {
    if (lower_case(addon["name"].text()) != "vpc-cni") continue;
    const Value values = parse_embedded(addon["configurationValues"], "configurationValues");
    settings.prefix_delegation |= is_true(values["env"]["ENABLE_PREFIX_DELEGATION"]);
    settings.custom_networking = is_true(values["env"]["AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG"]);
  }
}

// Whether a script or a flag seems to set the node's size, labels or taints. Scripts for a custom AMI pass
// on eksctl's own labels and taints in variables, and those are modelled.
bool configures_node(std::string_view script) {
  if (contains_any(script, {"max-pods", "maxPods", "-reserved", "Reserved", "eviction-hard", "evictionHard"}))
    return true;
  for (std::string_view word : tokens_of(script, " \t\n\"'")) {
    const bool is_flag = take(word, "--node-labels") || take(word, "--register-with-taints");
    if (is_flag && !is_one_of(word, {"=${NODE_LABELS}", "=${NODE_TAINTS}", "=$NODE_LABELS", "=$NODE_TAINTS"}))
      return true;
  }
  return false;
}

void report_commands(const Value& commands, const std::string& name, Notes& notes) {
  if (is_blank(commands)) return;
  const auto configures = [](const Value& command) { return configures_node(command.text()); };
  if (configures(commands) || std::ranges::any_of(commands.items(), configures)) {
    notes.ignore_hard_rule(name, "it seems to set the nodes' size, labels or taints, but is not run",
                           commands);
  } else {
    notes.ignore(name, "it is not run", commands);
  }
}

// On Amazon Linux 2023 it is nodeadm's NodeConfig, and elsewhere a script.
void read_bootstrap_override(const Value& command, const std::string& name, Group& group, Reading& reading) {
  const std::string_view text = trimmed(command.text());
  const bool is_node_config =
      contains(text, "NodeConfig") && !contains_any(text, {"#!", "<<", "MIME-Version"});
  if (!is_node_config) return report_commands(command, name, reading.notes);
  const Value kubelet = parse_embedded(command, "overrideBootstrapCommand")["spec"]["kubelet"];
  read_kubelet_config(kubelet["config"], group.kubelet, reading.needed);
  report_kubelet_config(kubelet["config"], name, reading.notes);
  report_commands(kubelet["flags"], name + ".flags", reading.notes);
  if (const Value& expression = kubelet["maxPodsExpression"]; !expression.is_null())
    reading.notes.ignore_hard_rule(name + ".maxPodsExpression", "it is not evaluated", expression);
}

}  // namespace

void read_eksctl_kubelet(const Value& entry, const Value& config, Group& group, Reading& reading) {
  NeededValues& needed = reading.needed;
  KubeletSettings& settings = group.kubelet;
  const auto path = [&](const char* field) { return fmt::format("nodeGroups.{}.{}", group.name, field); };
  settings.has_custom_ami = entry["ami"].text().starts_with("ami-") || has_placeholder(entry["ami"].text());
  settings.is_bottlerocket = lower_case(entry["amiFamily"].text()).starts_with("bottlerocket");
  read_vpc_cni(config, settings);
  if (is_blank(entry["launchTemplate"]) && !has_placeholder(entry["volumeSize"].text())) {
    const int size = needed.count(entry["volumeSize"], "volumeSize").value_or(kEksctlVolumeGibibytes);
    if (size > 0) settings.disk = Quantity::whole(int64_t{std::min(size, kMostVolumeGibibytes)} << 30);
  }
  // Each of these overrides those before it.
  for (const auto& [name, given] :
       {std::pair{"kubeletExtraConfig", entry["kubeletExtraConfig"]},
        std::pair{"bottlerocket", entry["bottlerocket"]["settings"]["kubernetes"]}}) {
    read_kubelet_config(needed.section(given, name), settings, needed);
    report_kubelet_config(given, path(name), reading.notes);
  }
  if (const std::optional<int> pods = needed.count(entry["maxPodsPerNode"], "maxPodsPerNode"); pods > 0)
    settings.max_pods = pods;
  read_bootstrap_override(entry["overrideBootstrapCommand"], path("overrideBootstrapCommand"), group,
                          reading);
  report_commands(entry["preBootstrapCommands"], path("preBootstrapCommands"), reading.notes);
}

}  // namespace scalerace::manifests
