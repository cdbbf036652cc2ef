#include "models/autoscaler/settings.h"

#include <algorithm>

namespace scalerace::autoscaler {
namespace {

constexpr double kUnlimited = 2e9;

SettingList declare_loop(Flags& f) {
  return {
      {"scan-interval", &f.scan_interval, "Pause before each loop.", 0.1},
      {.name = "frequent-loops-enabled",
       .value = &f.frequent_loops,
       .help =
           "Skip the pause after a scale-up or a started deletion, and end it for a new unschedulable pod.",
       .since = {1, 30}},
      {"kube-client-qps", &f.client.qps,
       "Requests a second for nodes, pods and the status. Negative: no limit. 0 means 5.", -2e9},
      {"kube-client-burst", &f.client.burst, "Size of that token bucket.", -2e9},
      {"control-apiserver-qps", &f.control_client.qps,
       "Requests a second for MCM's objects. Negative: no limit. 0 means 5.", -2e9},
      {"control-apiserver-burst", &f.control_client.burst, "Size of that token bucket.", -2e9},
  };
}

SettingList declare_scale_up(Flags& f) {
  return {
      {.name = "expander",
       .value = &f.expander,
       .help = "How the group to grow is picked; each later one breaks the ties of those before.",
       .choices = {"random", "least-waste", "most-pods", "least-nodes", "priority", "price"}},
      {"balance-similar-node-groups", &f.balance_similar_groups, "Share a scale-up among similar groups."},
      {"balancing-ignore-label", &f.balancing_ignore_labels, "Labels in which similar groups may differ."},
      {.name = "balancing-label",
       .value = &f.balancing_labels,
       .help = "If given, groups are similar when they have equal values for these labels, whatever else "
               "differs.",
       .since = {1, 25}},
      {"memory-difference-ratio",
       &f.memory_difference_ratio,
       "Share by which the memory of similar groups may differ; 0.5 in Gardener's fork.",
       0,
       kUnlimited,
       {1, 27}},
      {"max-allocatable-difference-ratio",
       &f.max_allocatable_difference_ratio,
       "The same for each allocatable resource.",
       0,
       kUnlimited,
       {1, 27}},
      {"max-free-difference-ratio",
       &f.max_free_difference_ratio,
       "The same for what DaemonSet pods leave free.",
       0,
       kUnlimited,
       {1, 27}},
      {"max-nodes-total", &f.max_nodes_total, "Most nodes in the cluster; 0 for no limit."},
      {"max-nodes-per-scaleup",
       &f.max_nodes_per_scale_up,
       "Most nodes in one scale-up; 0 for no limit.",
       0,
       kUnlimited,
       {1, 24, 1}},
      {.name = "enforce-node-group-min-size",
       .value = &f.enforce_min_size,
       .help = "Raise a group that is below its minimum.",
       .since = {1, 26}},
      {.name = "scale-up-from-zero",
       .value = &f.scale_up_from_zero,
       .help = "Go on when no node is ready.",
       .since = {1, 16}},
      {"new-pod-scale-up-delay",
       &f.new_pod_scale_up_delay,
       "Pods up to this age get no new node.",
       0,
       kUnlimited,
       {1, 13}},
      {"expendable-pods-priority-cutoff", &f.expendable_priority_cutoff,
       "Pods of lower priority neither get a node nor keep one.", -2147483648.0, 2147483647.0},
      {.name = "startup-taint",
       .value = &f.startup_taints,
       .help = "Keys of taints with which a node counts as still starting.",
       .since = {1, 29}},
      {.name = "startup-taint-prefix",
       .value = &f.startup_taint_prefixes,
       .help = "The same, by the start of the key.",
       .since = {1, 36}},
      {.name = "ignore-taint",
       .value = &f.ignore_taints,
       .help = "The older name of startup-taint.",
       .since = {1, 15}},
      {.name = "status-taint",
       .value = &f.status_taints,
       .help =
           "Keys of taints that new nodes are expected not to have. A node with one still counts as Ready.",
       .since = {1, 29}},
  };
}

SettingList declare_health(Flags& f) {
  return {
      {"max-node-startup-time",
       &f.max_node_startup_time,
       "Age at which a node that is not ready stops counting as starting.",
       0,
       kUnlimited,
       {1, 35}},
      {"ok-total-unready-count", &f.ok_total_unready_count, "Unready nodes that are always tolerated."},
      {"max-total-unready-percentage", &f.max_total_unready_percentage,
       "Share of unready nodes above which scaling stops.", 0, 100},
      {"initial-node-group-backoff-duration",
       &f.initial_backoff,
       "First back-off after a failed scale-up.",
       0,
       kUnlimited,
       {1, 25}},
      {"max-node-group-backoff-duration", &f.max_backoff, "Longest back-off.", 0, kUnlimited, {1, 25}},
      {"node-group-backoff-reset-timeout",
       &f.backoff_reset_timeout,
       "Time without a failure after which back-off starts small again.",
       0,
       kUnlimited,
       {1, 25}},
      {.name = "force-delete-unregistered-nodes",
       .value = &f.force_delete_unregistered,
       .help = "Remove long unregistered instances even below a group's minimum. An ASG at its minimum still "
               "refuses.",
       .since = {1, 32}},
      {.name = "force-delete-failed-nodes",
       .value = &f.force_delete_failed,
       .help = "The same for instances with create errors.",
       .since = {1, 31, 5}},
  };
}

SettingList declare_scale_down(Flags& f) {
  return {
      {"scale-down-enabled", &f.scale_down_enabled, "Remove unneeded nodes."},
      {.name = "scale-down-unready-enabled",
       .value = &f.scale_down_unready_enabled,
       .help = "Remove those that are not ready too.",
       .since = {1, 27}},
      {"scale-down-delay-after-add", &f.delay_after_add, "No scale-down for this long after a scale-up."},
      {"scale-down-delay-after-delete", &f.delay_after_delete, "Nor after a deletion starts."},
      {"scale-down-delay-after-failure", &f.delay_after_failure, "Nor after a scale-down fails to start."},
      {.name = "scale-down-delay-type-local",
       .value = &f.delay_type_local,
       .help = "Keep those three delays for each group, not for the cluster.",
       .since = {1, 29, 2}},
      {"unremovable-node-recheck-timeout",
       &f.unremovable_recheck_timeout,
       "Wait before a node whose pods could not move is simulated again.",
       0,
       kUnlimited,
       {1, 12}},
      {"skip-nodes-with-system-pods", &f.skip_system_pods,
       "Keep nodes with kube-system pods that lack a budget."},
      {.name = "blocking-system-pod-distruption-timeout",
       .value = &f.system_pod_timeout,
       .help = "Age at which such a pod stops keeping its node.",
       .since = {1, 33}},
      {"skip-nodes-with-local-storage", &f.skip_local_storage,
       "Keep nodes with pods that use local storage."},
      {.name = "skip-nodes-with-custom-controller-pods",
       .value = &f.skip_custom_controller_pods,
       .help = "Keep nodes with pods of a `customController`. False also turns `min-replica-count` off.",
       .since = {1, 27}},
      {"min-replica-count", &f.min_replica_count,
       "Keep nodes with pods of a Deployment that has fewer replicas."},
      {"max-empty-bulk-delete",
       &f.max_empty_bulk_delete,
       "Most empty nodes removed at once.",
       0,
       kUnlimited,
       {},
       Version{1, 33}},
      {"max-scale-down-parallelism",
       &f.max_scale_down_parallelism,
       "Most deletions under way.",
       0,
       kUnlimited,
       {1, 25}},
      {"max-drain-parallelism", &f.max_drain_parallelism, "Most drains under way.", 0, kUnlimited, {1, 25}},
      {"max-bulk-soft-taint-count",
       &f.max_bulk_soft_taint_count,
       "Most soft taints changed in a loop.",
       0,
       kUnlimited,
       {1, 14}},
      {.name = "max-bulk-soft-taint-time",
       .value = &f.max_bulk_soft_taint_time,
       .help = "Longest time that a loop spends on them.",
       .since = {1, 14}},
      {.name = "node-deletion-candidate-ttl",
       .value = &f.deletion_candidate_ttl,
       .help =
           "Meant to keep unneeded timers over a restart. It has no effect, because the autoscaler looks for "
           "the soft taints before its cache of nodes is filled.",
       .since = {1, 34}},
      {.name = "cordon-node-before-terminating",
       .value = &f.cordon_before_terminating,
       .help = "Cordon a node as well as tainting it.",
       .since = {1, 19, 2}},
      {"node-delete-delay-after-taint",
       &f.delete_delay_after_taint,
       "Pause between tainting a node and looking at its pods again.",
       0,
       kUnlimited,
       {1, 26}},
      {"node-deletion-batcher-interval",
       &f.deletion_batcher_interval,
       "Time for which a group's deletions are gathered into one request.",
       0,
       kUnlimited,
       {1, 26}},
      {"max-graceful-termination-sec", &f.max_graceful_termination_seconds,
       "Longest that an evicted pod may take to stop, in seconds."},
      {"max-pod-eviction-time",
       &f.max_pod_eviction_time,
       "Time for which a refused eviction is retried.",
       0,
       kUnlimited,
       {1, 25}},
  };
}

void apply_gardener_defaults(Flags& flags) {
  flags.group.unneeded_time = 30min;
  flags.group.max_node_provision_time = 20min;
  flags.delay_after_add = 1h;
  flags.delay_after_delete = 0s;
  flags.expander = {"least-waste"};
  flags.balance_similar_groups = true;
  flags.skip_system_pods = false;
  flags.skip_local_storage = false;
  flags.expendable_priority_cutoff = -10;
  add_gardeners_taint(flags);
}

}  // namespace

// A flag that a release lacks gets the value that stands for what the release did without it.
Flags default_flags(Version version, FlagDefaults whose, Provider forking_provider) {
  const auto before = [&](int minor, int patch = 0) { return version < Version{1, minor, patch}; };
  Flags flags;
  if (before(35)) flags.frequent_loops = false;
  if (before(34)) flags.cordon_before_terminating = false;
  if (before(33)) flags.expander = {"random"};
  if (before(26)) flags.delete_delay_after_taint = 0s;
  if (before(24, 1)) flags.max_nodes_per_scale_up = 0;
  if (before(15)) flags.delay_after_delete = 10s;
  if (before(14)) flags.max_bulk_soft_taint_count = 0;
  if (before(12)) flags.expendable_priority_cutoff = 0;
  if (before(2, 2)) flags.max_total_unready_percentage = 33;
  if (const std::optional<double> ratio = forking_provider->autoscaler_build(version).difference_ratio)
    flags.memory_difference_ratio = flags.max_allocatable_difference_ratio = flags.max_free_difference_ratio =
        *ratio;
  if (whose == FlagDefaults::kGardener) apply_gardener_defaults(flags);
  return flags;
}

// Upstream: clusterAutoscaler.computeCommand, in gardener/gardener.
void add_gardeners_taint(Flags& flags) {
  constexpr std::string_view kTaint = "node.gardener.cloud/critical-components-not-ready";
  if (std::ranges::count(flags.ignore_taints, kTaint) == 0) flags.ignore_taints.emplace_back(kTaint);
}

// Upstream: StaticAutoscaler.filterOutYoungPods. An annotation that is no duration, or shorter, is passed
// over.
Duration scale_up_delay(const Flags& flags, const Release& release, const Labels& annotations) {
  const auto given = annotations.find(kScaleUpDelayAnnotation);
  if (given == annotations.end() || !release.reads_scale_up_delay) return flags.new_pod_scale_up_delay;
  return std::max(flags.new_pod_scale_up_delay, parse_duration(given->second).value_or(0s));
}

int deletion_parallelism(const Flags& flags) {
  constexpr int kUnset = 10;
  return flags.max_scale_down_parallelism != kUnset ? flags.max_scale_down_parallelism
                                                    : flags.max_empty_bulk_delete;
}

// Upstream: main.
api::Candidate candidate_of(const Settings& settings) {
  using enum api::Candidate::Release;
  const auto since = [&](int minor) { return settings.version >= Version{1, minor}; };
  api::Candidate candidate{
      .flags = settings.flags.election, .renews_without_reading = since(30), .lists_nodes_first = true};
  if (since(21)) candidate.release = since(34) ? kReadAndUpdate : kUpdate;
  if (since(31)) candidate.release_timeout = candidate.flags.renew_deadline;
  return candidate;
}

SettingList declare(GroupFlags& flags) {
  return {
      {"scale-down-unneeded-time", &flags.unneeded_time, "How long a node must be unneeded before it goes."},
      {"scale-down-unready-time", &flags.unready_time, "The same for a node that is not ready."},
      {"scale-down-utilization-threshold", &flags.utilization_threshold,
       "Share of a node that is requested, below which it may be unneeded.", 0, 1},
      {"scale-down-gpu-utilization-threshold", &flags.gpu_utilization_threshold,
       "The same for a node's GPUs.", 0, 1},
      {"max-node-provision-time", &flags.max_node_provision_time, "How long a requested node may take."},
      {.name = "ignore-daemonsets-utilization",
       .value = &flags.ignore_daemonsets_utilization,
       .help = "Leave DaemonSet pods out of utilisation.",
       .since = {1, 13}},
  };
}

SettingList declare(Flags& flags) {
  SettingList all;
  for (const SettingList& part : {declare_loop(flags), declare_scale_up(flags), declare_health(flags),
                                  declare(flags.group), declare_scale_down(flags)}) {
    all.insert(all.end(), part.begin(), part.end());
  }
  return api::with_leader_election(all, flags.election);
}

}  // namespace scalerace::autoscaler
