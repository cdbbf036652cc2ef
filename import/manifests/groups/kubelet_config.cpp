#include "import/manifests/groups/groups.h"

namespace scalerace::manifests {
namespace {

void read_reserved(const Value& map, std::string_view name, ResourceList& reserved, NeededValues& needed) {
  const Value amounts = only(needed.section(map, name), {"cpu", "memory", "ephemeral-storage"});
  for (const auto& [resource, amount] : needed.resources(amounts, name)) reserved[resource] = amount;
  if (const auto disk = needed.quantity(map["ephemeralStorage"], name)) reserved["ephemeral-storage"] = *disk;
}

void read_threshold(const Value& given, const char* resource, KubeletSettings& settings,
                    NeededValues& needed) {
  const std::string_view text = given.text();
  if (text.ends_with('%')) {
    const double percent = parse_number(text.substr(0, text.size() - 1)).value_or(-1);
    if (percent < 0 || percent > 100)
      refuse_value(given, "evictionHard", "a threshold", "Write an amount, or a share from 0% to 100%.");
    // The kubelet takes 100% to switch the threshold off.
    settings.eviction_hard[resource] = {.percent = percent < 100 ? percent : 0};
  } else if (const std::optional<Quantity> amount = needed.quantity(given, "evictionHard")) {
    settings.eviction_hard[resource] = {*amount};
  }
}

constexpr int kEksctlVolumeGibibytes = 80;
constexpr int kMostVolumeGibibytes = 65536;

void read_vpc_cni(const Value& config, KubeletSettings& settings) {
  settings.prefix_delegation = lower_case(config["kubernetesNetworkConfig"]["ipFamily"].text()) == "ipv6";
  for (const Value& addon : config["addons"].items()) {
    if (lower_case(addon["name"].text()) != "vpc-cni") continue;
    read_vpc_cni_values(parse_embedded(addon["configurationValues"], "configurationValues"), settings);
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

// Reports the keys that are not read but change a node's size or what may run on it, as `PATH.KEY`.
void report_kubelet_config(const Value& config, std::string_view path, Notes& notes) {
  for (const auto& [key, value] : config.members()) {
    if (is_blank(value) || is_one_of(value.text(), {"0", "none", "None"})) continue;
    const std::string name = fmt::format("{}.{}", path, key);
    if (is_one_of(key, {"podsPerCore", "reservedSystemCPUs", "reserved-cpus", "registerWithTaints",
                        "node-labels", "node-taints"})) {
      notes.ignore_hard_rule(name, "the nodes' size, labels and taints are taken without it", value);
    } else if (is_one_of(key, {"evictionSoft", "eviction-soft", "cpuManagerPolicy", "cpu-manager-policy",
                               "memoryManagerPolicy", "memory-manager-policy", "topologyManagerPolicy",
                               "topology-manager-policy"})) {
      notes.ignore(name, "a kubelet never refuses or evicts a pod", value);
    }
  }
}

}  // namespace

void set_disk(Group& group, int gibibytes) {
  if (gibibytes > 0)
    group.kubelet.disk = Quantity::whole(int64_t{std::min(gibibytes, kMostVolumeGibibytes)} << 30);
}

void read_vpc_cni_values(const Value& values, KubeletSettings& settings) {
  settings.prefix_delegation |= is_true(values["env"]["ENABLE_PREFIX_DELEGATION"]);
  settings.custom_networking = is_true(values["env"]["AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG"]);
}

void read_bootstrap(const Value& command, const std::string& name, Group& group, Reading& reading) {
  const std::string_view text = trimmed(command.text());
  const bool is_node_config =
      contains(text, "NodeConfig") && !contains_any(text, {"#!", "<<", "MIME-Version"});
  if (!is_node_config) return report_commands(command, name, reading.notes);
  const Value kubelet = parse_embedded(command, after_last(name, '.'))["spec"]["kubelet"];
  read_kubelet_config(kubelet["config"], group.kubelet, reading.needed);
  report_kubelet_config(kubelet["config"], name, reading.notes);
  report_commands(kubelet["flags"], name + ".flags", reading.notes);
  if (const Value& expression = kubelet["maxPodsExpression"]; !expression.is_null())
    reading.notes.ignore_hard_rule(name + ".maxPodsExpression", "it is not evaluated", expression);
}

void read_kubelet_config(const Value& config, KubeletSettings& settings, NeededValues& needed) {
  const auto field = [](const Value& map, const char* name, const char* other_name) {
    return first_given({map[name], map[other_name]});
  };
  read_reserved(field(config, "kubeReserved", "kube-reserved"), "kubeReserved", settings.kube_reserved,
                needed);
  read_reserved(field(config, "systemReserved", "system-reserved"), "systemReserved",
                settings.system_reserved, needed);
  const Value eviction = needed.section(field(config, "evictionHard", "eviction-hard"), "evictionHard");
  read_threshold(field(eviction, "memory.available", "memoryAvailable"), "memory", settings, needed);
  read_threshold(field(eviction, "nodefs.available", "nodeFSAvailable"), "ephemeral-storage", settings,
                 needed);
  const std::optional<int> pods = needed.count(field(config, "maxPods", "max-pods"), "maxPods");
  if (pods > 0) settings.max_pods = pods;
}

void read_eksctl_kubelet(const Value& entry, const Value& config, Group& group, Reading& reading) {
  NeededValues& needed = reading.needed;
  KubeletSettings& settings = group.kubelet;
  settings.has_custom_ami = entry["ami"].text().starts_with("ami-") || has_placeholder(entry["ami"].text());
  settings.is_bottlerocket = lower_case(entry["amiFamily"].text()).starts_with("bottlerocket");
  read_vpc_cni(config, settings);
  if (is_blank(entry["launchTemplate"]) && !has_placeholder(entry["volumeSize"].text())) {
    set_disk(group, needed.count_in(entry, "volumeSize").value_or(kEksctlVolumeGibibytes));
  }
  // Each of these overrides those before it.
  for (const auto& [name, given] :
       {std::pair{"kubeletExtraConfig", entry["kubeletExtraConfig"]},
        std::pair{"bottlerocket", entry["bottlerocket"]["settings"]["kubernetes"]}}) {
    read_kubelet_config(needed.section(given, name), settings, needed);
    report_kubelet_config(given, group.path(name), reading.notes);
  }
  if (const std::optional<int> pods = needed.count_in(entry, "maxPodsPerNode"); pods > 0)
    settings.max_pods = pods;
  read_bootstrap(entry["overrideBootstrapCommand"], group.path("overrideBootstrapCommand"), group, reading);
  report_commands(entry["preBootstrapCommands"], group.path("preBootstrapCommands"), reading.notes);
}

}  // namespace scalerace::manifests
