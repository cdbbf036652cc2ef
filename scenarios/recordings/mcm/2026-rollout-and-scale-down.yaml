# Recorded on Cluster Autoscaler 1.36.0, MCM 0.62.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T16:29:52.986352Z.
version: 1
name: 2026-rollout-and-scale-down
description: "Pods leave as a rollout begins, so that the scale-down must wait for it."
duration: 6m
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
  - {name: w, min: 1, max: 6, size: 3, node: {cpu: 1930m, memory: 7Gi}, bootTime: 20s, deleteTime: 10s}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - {name: web, replicas: 3, requests: {cpu: 1500m, memory: 256Mi}, startTime: 1s}
events:
  - {at: 3s, do: scale, workload: web, replicas: 1}
  - {at: 13s, do: rollout, nodeGroup: w}
observed:
  series:
    nodeGroups.w.target: [[0s, 3], [4m38.1s, 2], [4m43.2s, 1]]
    nodeGroups.w.readyNodes:
      - [0s, 3]
      - [40.6s, 4]
      - [1m16.6s, 3]
      - [1m49.5s, 4]
      - [2m25.6s, 3]
      - [2m59s, 4]
      - [3m40.4s, 3]
      - [5m14.1s, 2]
      - [5m19.2s, 1]
