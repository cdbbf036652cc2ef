# Recorded on Cluster Autoscaler 1.36.0, MCM 0.62.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T16:30:55.887432Z.
version: 1
name: 2026-lost-node
description: "An instance dies, and MCM replaces its machine after the health timeout."
duration: 5m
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
  - {name: w, min: 3, max: 3, node: {cpu: 1930m, memory: 7Gi}, bootTime: 20s, deleteTime: 10s}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - {name: web, replicas: 3, requests: {cpu: 1500m, memory: 256Mi}, startTime: 1s}
events:
  - {at: 13s, do: lose-node, nodeGroup: w}
observed:
  series: {nodeGroups.w.target: [[0s, 3]], nodeGroups.w.readyNodes: [[0s, 3], [54.2s, 2], [1m26.8s, 3]]}
