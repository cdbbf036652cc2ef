# Recorded on Cluster Autoscaler 1.30.1, MCM 0.62.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T16:22:04.201109Z.
version: 1
name: 2026-older-fork-up-and-down
description: "Three nodes are added for pods, and removed when the pods go."
duration: 3m40s
defaults: gardener
autoscaler:
  version: 1.30.2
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
  - {at: 13s, do: scale, workload: web, replicas: 5}
  - {at: 1m33s, do: scale, workload: web, replicas: 2}
observed:
  series:
    nodeGroups.w.target: [[0s, 2], [20.2s, 5], [2m26.4s, 4], [2m31.5s, 3], [2m31.6s, 2]]
    nodeGroups.w.readyNodes: [[0s, 2], [47.7s, 5], [3m2.1s, 4], [3m7.3s, 2]]
