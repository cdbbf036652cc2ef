# Recorded on Cluster Autoscaler 1.36.0, MCM 0.62.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T16:29:46.224647Z.
version: 1
name: 2026-partition
description: Two nodes are cut off for 170 s. MCM replaces one at a time.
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
mcm: {version: 0.62.1, machineControllerFlags: {machine-health-timeout: 40s}}
nodeGroups:
  - {name: w, min: 4, max: 4, node: {cpu: 1930m, memory: 7Gi}, bootTime: 20s, deleteTime: 10s}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - {name: web, replicas: 4, requests: {cpu: 600m, memory: 256Mi}, startTime: 1s}
events:
  - {at: 13s, do: partition, nodeGroup: w, count: 2, for: 2m50s}
observed:
  series:
    nodeGroups.w.target: [[0s, 4]]
    nodeGroups.w.readyNodes: [[0s, 4], [54.2s, 2], [2m22.2s, 3], [3m3.3s, 4], [3m3.4s, 5], [3m25.4s, 4]]
