# Recorded on Cluster Autoscaler 1.36.0, MCM 0.62.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T16:31:04.634174Z.
version: 1
name: 2026-rollout-and-scale-up
description: Pods arrive in the middle of a rollout.
duration: 5m30s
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
  - {name: w, min: 1, max: 8, size: 3, node: {cpu: 1930m, memory: 7Gi}, bootTime: 20s, deleteTime: 10s}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - {name: web, replicas: 3, requests: {cpu: 1500m, memory: 256Mi}, startTime: 1s}
events:
  - {at: 13s, do: rollout, nodeGroup: w}
  - {at: 33s, do: scale, workload: web, replicas: 6}
observed:
  series:
    nodeGroups.w.target: [[0s, 3], [35.5s, 6]]
    nodeGroups.w.readyNodes:
      - [0s, 3]
      - [40.4s, 4]
      - [1m3s, 6]
      - [1m3.1s, 7]
      - [1m45.8s, 6]
      - [2m18.6s, 7]
      - [3m1s, 6]
      - [3m34.1s, 7]
      - [4m15.9s, 6]
