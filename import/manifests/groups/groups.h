#pragma once

#include "import/manifests/cluster.h"

// What the readers of node groups share.
namespace scalerace::manifests {

constexpr std::string_view kGardenerPoolLabel = "worker.gardener.cloud/pool";
constexpr std::string_view kRegionLabel = "topology.kubernetes.io/region";

// Under a name that no other group has. The reference lasts until the next group is added.
Group& add_group(Cluster& cluster, std::string_view name, const Value& source);

// The position of the group that a MachineDeployment or ASG of this name is.
std::optional<size_t> find_group_called(const Cluster& cluster, std::string_view real_name);
// That group; a new one if none is known.
Group& group_called(Cluster& cluster, const std::string& real_name, const Value& source);

// The same for the name by which the autoscaler lists a group: with MCM `namespace.name`, on GCE a URL.
Group& group_of_autoscaler(Cluster& cluster, std::string_view listed_name, const Value& source);

[[noreturn]] void refuse_second_cluster(const Value& first, const Value& second);

// Whether Gardener, EKS, eksctl, kOps, GKE or AKS would give a group of the pool this name.
bool is_named_after(std::string_view real_name, std::string_view pool);

// Each leaves alone what an earlier reader has set.
void offer(Group& group, std::string_view field, const Value& value);
void offer_labels(Group& group, const Value& labels);
void offer_label(Group& group, std::string_view key, const Value& value);  // unless null or a placeholder
void offer_taints(Group& group, const Value& taints);
void offer_flag(Group& group, std::string_view flag, const Value& value, Notes& notes);

// From AWS's `value:Effect`.
Value taint_from_text(std::string_view key, const Value& text);

// The ASG tags under `k8s.io/cluster-autoscaler/node-template/`; others are passed over.
void read_node_template_tags(std::span<const Member> tags, Group& group, Reading& reading);

// A group has one type of machine, though it may list several.
void offer_machine_type(Group& group, const Value& first, const Value& all, Notes& notes);

// A group has one zone: the first of these, as the autoscaler assumes for an ASG.
void offer_zones(Group& group, const Value& zones, Notes& notes);

// Adds `maxPods`, `kubeReserved`, `systemReserved` and `evictionHard`, as the kubelet, Gardener or
// Bottlerocket spells them, over what `settings` holds.
void read_kubelet_config(const Value& config, KubeletSettings& settings, NeededValues& needed);

// Sets max-nodes-total to what the Shoot's networks and its CloudProfile allow. Its groups must have been
// read.
void limit_nodes_of_shoot(const Value& spec, const Value& profile_limit, Reading& reading);

// The pod limit, reservations and disk of one of the node groups in eksctl's `config`.
void read_eksctl_kubelet(const Value& entry, const Value& config, Group& group, Reading& reading);

}  // namespace scalerace::manifests
