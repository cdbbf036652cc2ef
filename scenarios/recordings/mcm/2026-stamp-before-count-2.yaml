# Recorded on Cluster Autoscaler 1.36.0, MCM 0.62.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T16:27:04.75107Z.
version: 1
name: 2026-stamp-before-count-2
description: "MCM's writes of MachineSets take 5 s while the autoscaler removes one node."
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
  - {name: w, min: 2, max: 6, size: 3, node: {cpu: 1930m, memory: 7Gi}, bootTime: 20s, deleteTime: 10s}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - {name: web, replicas: 2, requests: {cpu: 1500m, memory: 256Mi}, startTime: 1s}
events:
  - {at: 7s, do: api-fault, client: mcm, mode: delay, resource: machinesets, verb: write, delay: 5s}
observed:
  seeds: 50
  share: 0.1
  series:
    nodeGroups.w.target: [[0s, 3], [45.4s, 2]]
    nodeGroups.w.readyNodes: [[0s, 3], [1m17.9s, 4], [1m25.9s, 3], [1m46.2s, 2]]
