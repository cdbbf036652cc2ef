# Recorded on Cluster Autoscaler 1.36.0, MCM 0.62.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T16:21:23.987809Z.
version: 1
name: 2026-from-zero
description: "An empty group grows for pods that select it, and returns to zero."
duration: 3m40s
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
  - {name: base, min: 1, max: 6, node: {cpu: 1930m, memory: 7Gi}, bootTime: 20s, deleteTime: 10s}
  - name: batch
    max: 6
    node: {cpu: 1930m, memory: 7Gi, labels: {pool: batch}}
    bootTime: 20s
    deleteTime: 10s
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - {name: web, requests: {cpu: 1500m, memory: 256Mi}, startTime: 1s}
  - {name: job, replicas: 0, requests: {cpu: 600m, memory: 256Mi}, nodeSelector: {pool: batch}, startTime: 1s}
events:
  - {at: 13s, do: scale, workload: job, replicas: 5}
  - {at: 1m33s, do: scale, workload: job, replicas: 0}
observed:
  series:
    nodeGroups.base.target: [[0s, 1]]
    nodeGroups.base.readyNodes: [[0s, 1]]
    nodeGroups.batch.target: [[0s, 0], [23.4s, 3], [1m39.5s, 2], [2m30.2s, 1], [2m35.2s, 0]]
    nodeGroups.batch.readyNodes: [[0s, 0], [50.8s, 2], [50.9s, 3], [2m15.1s, 2], [3m5.8s, 1], [3m10.9s, 0]]
