# Recorded on Cluster Autoscaler 1.36.0, MCM 0.62.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T16:21:59.306812Z.
version: 1
name: 2026-rollout-three-zones
description: "Three zones of two nodes each are rolled at once, with no surge."
duration: 4m20s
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
  - name: a
    zone: us-east-1a
    min: 2
    max: 2
    node: {cpu: 1930m, memory: 7Gi}
    bootTime: 20s
    deleteTime: 10s
    maxSurge: 0
    maxUnavailable: 1
  - name: b
    zone: us-east-1b
    min: 2
    max: 2
    node: {cpu: 1930m, memory: 7Gi}
    bootTime: 20s
    deleteTime: 10s
    maxSurge: 0
    maxUnavailable: 1
  - name: c
    zone: us-east-1c
    min: 2
    max: 2
    node: {cpu: 1930m, memory: 7Gi}
    bootTime: 20s
    deleteTime: 10s
    maxSurge: 0
    maxUnavailable: 1
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - {name: web, replicas: 6, requests: {cpu: 600m, memory: 256Mi}, startTime: 1s}
events:
  - {at: 13s, do: rollout, nodeGroup: a}
  - {at: 13s, do: rollout, nodeGroup: b}
  - {at: 13s, do: rollout, nodeGroup: c}
observed:
  series:
    nodeGroups.a.target: [[0s, 2]]
    nodeGroups.a.readyNodes: [[0s, 2], [54.5s, 1], [1m27.2s, 2], [2m8.3s, 1], [2m41s, 2]]
    nodeGroups.b.target: [[0s, 2]]
    nodeGroups.b.readyNodes: [[0s, 2], [54.6s, 1], [1m27.3s, 2], [2m8.3s, 1], [2m40.9s, 2]]
    nodeGroups.c.target: [[0s, 2]]
    nodeGroups.c.readyNodes: [[0s, 2], [54.7s, 1], [1m27.4s, 2], [2m8.5s, 1], [2m41s, 2]]
