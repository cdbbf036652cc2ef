# Recorded on Cluster Autoscaler 1.36.0, MCM 0.62.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T16:30:06.058668Z.
version: 1
name: 2026-rollout-with-budget
description: "A rollout with a surge of two, whose drains share a budget of one pod."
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
  - {name: w, min: 4, max: 4, node: {cpu: 1930m, memory: 7Gi}, bootTime: 20s, deleteTime: 10s, maxSurge: 2}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - name: web
    replicas: 4
    requests: {cpu: 1500m, memory: 256Mi}
    pdb: {maxUnavailable: 1}
    startTime: 1s
    readyTime: 15s
events:
  - {at: 13s, do: rollout, nodeGroup: w}
observed:
  series:
    nodeGroups.w.target: [[0s, 4]]
    nodeGroups.w.readyNodes:
      - [0s, 4]
      - [40.4s, 5]
      - [40.5s, 6]
      - [1m21.7s, 5]
      - [1m41.9s, 4]
      - [1m54.4s, 5]
      - [2m14.9s, 6]
      - [2m36s, 5]
      - [2m57.3s, 4]
