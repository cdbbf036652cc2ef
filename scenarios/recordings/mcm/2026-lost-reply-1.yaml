# Recorded on Cluster Autoscaler 1.36.0, MCM 0.62.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T16:25:59.688799Z.
version: 1
name: 2026-lost-reply-1
description: "The reply to the autoscaler's first decrement is lost."
duration: 3m20s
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
  - {name: w, min: 1, max: 6, size: 5, node: {cpu: 1930m, memory: 7Gi}, bootTime: 20s, deleteTime: 10s}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - {name: web, replicas: 5, requests: {cpu: 1500m, memory: 256Mi}, startTime: 1s}
events:
  - {at: 3s, do: scale, workload: web, replicas: 4}
  - at: 5s
    do: api-fault
    client: autoscaler
    mode: lost-reply
    resource: machinedeployments
    verb: write
    count: 1
observed:
  seeds: 50
  share: 0.1
  series:
    nodeGroups.w.target: [[0s, 5], [55.6s, 4], [1m0.6s, 3], [1m26.5s, 4], [1m31.7s, 5], [2m47.5s, 4]]
    nodeGroups.w.readyNodes: [[0s, 5], [1m31.2s, 4], [1m41.5s, 3], [1m53.9s, 4], [1m59.1s, 5]]
