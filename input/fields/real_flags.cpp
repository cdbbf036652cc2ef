// The real programs' flags that no model declares, so that they can be told from slips of the pen.
#include "input/fields/flags.h"
#include "input/parse.h"

namespace scalerace::fields {
namespace {

// Logging, leader election and serving, which Kubernetes' libraries give every program.
constexpr std::string_view kCommonFlags =
    "add-dir-header add_dir_header address alsologtostderr cloud-config cloud-provider contention-profiling "
    "controller-start-interval feature-gates kube-api-content-type kubeconfig leader-elect "
    "leader-elect-lease-duration leader-elect-renew-deadline leader-elect-resource-lock "
    "leader-elect-resource-name leader-elect-resource-namespace leader-elect-retry-period log-backtrace-at "
    "log-dir log-file log-file-max-size log-flush-frequency log-json-info-buffer-size log-json-split-stream "
    "log-text-info-buffer-size log-text-split-stream log_backtrace_at log_dir log_file log_file_max_size "
    "logging-format logtostderr min-resync-period namespace one-output one_output port profiling "
    "skip-headers "
    "skip-log-headers skip_headers skip_log_headers stderrthreshold v version vmodule";

constexpr std::string_view kAutoscalerFlags =
    "blocking-system-pod-distruption-timeout "
    "async-node-groups aws-use-static-instance-list balancing-label bulk-mig-instances-listing-enabled "
    "bypassed-scheduler-names capacity-buffer-controller-enabled capacity-buffer-pod-injection-enabled "
    "check-capacity-batch-processing check-capacity-processor-instance "
    "check-capacity-provisioning-request-batch-timebox check-capacity-provisioning-request-max-batch-size "
    "cluster-name cluster-snapshot-parallelism clusterapi-cloud-config-authoritative configmap cores-total "
    "daemonset-eviction-for-empty-nodes daemonset-eviction-for-occupied-nodes debugging-snapshot-enabled "
    "drain-priority-config dynamic-node-delete-delay-after-taint-enabled emit-per-nodegroup-metrics "
    "enable-csi-node-aware-scheduling enable-dynamic-resource-allocation enable-proactive-scaleup "
    "enable-provisioning-requests estimator filter-out-schedulable-pods-uses-packing "
    "force-delete-failed-nodes force-delete-unregistered-nodes force-ds gce-concurrent-refreshes "
    "gce-expander-ephemeral-storage-support gce-mig-instances-min-refresh-wait-time gpu-total "
    "grpc-expander-cert grpc-expander-url ignore-mirror-pods-utilization kubernetes "
    "max-allocatable-difference-ratio max-autoprovisioned-node-group-count max-binpacking-time "
    "max-failing-time max-free-difference-ratio max-inactivity max-bulk-soft-taint-time "
    "max-node-skip-eval-time-tracker-enabled max-nodegroup-binpacking-duration max-startup-time "
    "memory-difference-ratio memory-total min-replica-count node-autoprovisioning-enabled "
    "node-deletion-candidate-ttl node-deletion-delay-timeout node-group-auto-discovery "
    "node-info-cache-expire-time node-removal-latency-tracking-enabled nodes parallel-drain "
    "parallel-scale-up "
    "pod-injection-limit predicate-parallelism provisioning-request-initial-backoff-time "
    "provisioning-request-max-backoff-cache-size provisioning-request-max-backoff-time "
    "record-duplicated-events regional scale-down-candidates-pool-min-count scale-down-candidates-pool-ratio "
    "scale-down-non-empty-candidates-count scale-down-simulation-timeout "
    "scale-down-trial-interval scale-down-unready-enabled scale-from-unschedulable scheduler-config-file "
    "skip-nodes-with-custom-controller-pods status-config-map-name status-taint "
    "target-apiserver-burst target-apiserver-qps user-agent write-status-configmap";

constexpr std::string_view kMcmFlags =
    "autoscaler-scaledown-annotation-during-rollout bootstrap-token-auth-extra-groups control-kubeconfig "
    "delete-migrated-machine-class enable-profiling machine-inplace-update-timeout "
    "machine-max-evict-retries machine-pv-detach-timeout machine-pv-reattach-timeout "
    "machine-replace-cycle-count-threshold machine-safety-orphan-vms-period node-conditions "
    "resource-exhausted-retry target-kubeconfig";

constexpr std::string_view kControllerManagerFlags =
    "allocate-node-cidrs allow-metric-labels allow-metric-labels-manifest allow-untagged-cloud "
    "attach-detach-reconcile-sync-period authentication-kubeconfig authentication-skip-lookup "
    "authentication-token-webhook-cache-ttl authentication-tolerate-lookup-failure "
    "authorization-always-allow-paths authorization-kubeconfig authorization-webhook-cache-authorized-ttl "
    "authorization-webhook-cache-unauthorized-ttl bind-address cert-dir cidr-allocator-type client-ca-file "
    "cloud-provider-gce-lb-src-cidrs cluster-cidr cluster-name cluster-signing-cert-file "
    "cluster-signing-duration cluster-signing-key-file cluster-signing-kube-apiserver-client-cert-file "
    "cluster-signing-kube-apiserver-client-key-file cluster-signing-kubelet-client-cert-file "
    "cluster-signing-kubelet-client-key-file cluster-signing-kubelet-serving-cert-file "
    "cluster-signing-kubelet-serving-key-file cluster-signing-legacy-unknown-cert-file "
    "cluster-signing-legacy-unknown-key-file concurrent-cron-job-syncs concurrent-deployment-syncs "
    "concurrent-endpoint-syncs concurrent-ephemeralvolume-syncs concurrent-gc-syncs concurrent-job-syncs "
    "concurrent-namespace-syncs concurrent-rc-syncs concurrent-replicaset-syncs "
    "concurrent-resource-quota-syncs concurrent-service-endpoint-syncs concurrent-service-syncs "
    "concurrent-serviceaccount-token-syncs concurrent-statefulset-syncs concurrent-ttl-after-finished-syncs "
    "concurrent-validating-admission-policy-status-syncs configure-cloud-routes controllers "
    "disable-attach-detach-reconcile-sync disable-force-detach-on-timeout disabled-metrics "
    "enable-dynamic-provisioning enable-garbage-collector enable-hostpath-provisioner "
    "enable-leader-migration endpoint-updates-batch-period endpointslice-updates-batch-period "
    "external-cloud-volume-plugin flex-volume-plugin-dir horizontal-pod-autoscaler-use-rest-clients "
    "http2-max-streams-per-connection large-cluster-size-threshold leader-migration-config "
    "legacy-service-account-token-clean-up-period master max-endpoints-per-slice "
    "mirroring-concurrent-service-endpoint-syncs mirroring-endpointslice-updates-batch-period "
    "mirroring-max-endpoints-per-subset namespace-sync-period node-cidr-mask-size node-cidr-mask-size-ipv4 "
    "node-cidr-mask-size-ipv6 node-eviction-rate node-monitor-grace-period node-monitor-period "
    "node-startup-grace-period node-sync-period permit-address-sharing permit-port-sharing "
    "pod-eviction-timeout pv-recycler-increment-timeout-nfs pv-recycler-minimum-timeout-hostpath "
    "pv-recycler-minimum-timeout-nfs pv-recycler-pod-template-filepath-hostpath "
    "pv-recycler-pod-template-filepath-nfs pv-recycler-timeout-increment-hostpath pvclaimbinder-sync-period "
    "requestheader-allowed-names requestheader-client-ca-file requestheader-extra-headers-prefix "
    "requestheader-group-headers requestheader-username-headers resource-quota-sync-period root-ca-file "
    "route-reconciliation-period secondary-node-eviction-rate secure-port service-account-private-key-file "
    "service-cluster-ip-range show-hidden-metrics-for-version terminated-pod-gc-threshold tls-cert-file "
    "tls-cipher-suites tls-min-version tls-private-key-file tls-sni-cert-key unhealthy-zone-threshold "
    "use-service-account-credentials volume-host-allow-local-loopback volume-host-cidr-denylist";

std::vector<std::string_view> with_common_flags(std::string_view own) {
  std::vector<std::string_view> names = split(own, ' ');
  for (const std::string_view name : split(kCommonFlags, ' ')) names.push_back(name);
  return names;
}

}  // namespace

std::vector<std::string_view> real_autoscaler_flags() { return with_common_flags(kAutoscalerFlags); }
std::vector<std::string_view> real_mcm_flags() { return with_common_flags(kMcmFlags); }
std::vector<std::string_view> real_controller_manager_flags() {
  return with_common_flags(kControllerManagerFlags);
}

}  // namespace scalerace::fields
