# Recorded on Cluster Autoscaler 1.36.0, MCM 0.62.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T16:25:15.112646Z.
version: 1
name: 2026-manager-loses-lease-3
description: "MCM cannot renew its lease for 40 s, as a scale-up and a scale-down come."
duration: 4m20s
defaults: gardener
autoscaler:
  version: 1.36.0
  flags:
    initial-node-group-backoff-duration: 1m30s
    scale-down-unneeded-time: 40s
    max-node-provision-time: 2m
    scale-down-delay-after-add: 40s
    scale-down-delay-after-failure: 40s
    unremovable-node-recheck-timeout: 30s
  firstLoop: 0s
mcm: {version: 0.62.1}
nodeGroups:
  - {name: w, min: 1, max: 6, size: 2, node: {cpu: 1930m, memory: 7Gi}, bootTime: 20s, deleteTime: 10s}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - {name: web, replicas: 2, requests: {cpu: 1500m, memory: 256Mi}, startTime: 1s}
events:
  - {at: 3s, do: api-fault, client: mcm, mode: reject, resource: leases, for: 40s}
  - {at: 23s, do: scale, workload: web, replicas: 4}
  - {at: 2m13s, do: scale, workload: web, replicas: 2}
observed:
  seeds: 50
  share: 0.1
  series:
    nodeGroups.w.target: [[0s, 2], [33.4s, 4], [3m10s, 2]]
    nodeGroups.w.readyNodes: [[0s, 2], [1m14.1s, 3], [1m14.3s, 4], [3m45.6s, 3], [3m45.7s, 2]]
