# Recorded on Cluster Autoscaler 1.36.0, MCM 0.62.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T16:29:29.593186Z.
version: 1
name: 2026-machine-controller-cut-off
description: Every request of the machine controller fails for 90 s while two nodes are wanted.
duration: 4m40s
defaults: gardener
autoscaler:
  version: 1.36.0
  flags:
    initial-node-group-backoff-duration: 1m30s
    scale-down-unneeded-time: 40s
    max-node-provision-time: 4m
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
  - {at: 7s, do: api-fault, client: machine-controller, mode: reject, for: 1m30s}
  - {at: 13s, do: scale, workload: web, replicas: 4}
observed:
  series: {nodeGroups.w.target: [[0s, 2], [23.3s, 4]], nodeGroups.w.readyNodes: [[0s, 2], [2m7.7s, 4]]}
