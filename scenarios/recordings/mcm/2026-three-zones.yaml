# Recorded on Cluster Autoscaler 1.36.0, MCM 0.62.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T16:20:44.020937Z.
version: 1
name: 2026-three-zones
description: A pool in three zones grows by six nodes and shrinks again.
duration: 4m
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
    min: 1
    max: 6
    node: {cpu: 1930m, memory: 7Gi, labels: {pool: w, worker.gardener.cloud/pool: w}}
    bootTime: 20s
    deleteTime: 10s
  - name: b
    zone: us-east-1b
    min: 1
    max: 6
    node: {cpu: 1930m, memory: 7Gi, labels: {pool: w, worker.gardener.cloud/pool: w}}
    bootTime: 20s
    deleteTime: 10s
  - name: c
    zone: us-east-1c
    min: 1
    max: 6
    node: {cpu: 1930m, memory: 7Gi, labels: {pool: w, worker.gardener.cloud/pool: w}}
    bootTime: 20s
    deleteTime: 10s
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - {name: web, replicas: 3, requests: {cpu: 1500m, memory: 256Mi}, startTime: 1s}
events:
  - {at: 13s, do: scale, workload: web, replicas: 9}
  - {at: 1m43s, do: scale, workload: web, replicas: 3}
observed:
  series:
    nodeGroups.a.target: [[0s, 1], [23.3s, 3], [2m31.2s, 2], [2m36.3s, 1]]
    nodeGroups.a.readyNodes: [[0s, 1], [51s, 2], [51.1s, 3], [3m7s, 2], [3m11.9s, 1]]
    nodeGroups.b.target: [[0s, 1], [23.3s, 3], [2m31.2s, 2], [2m36.2s, 1]]
    nodeGroups.b.readyNodes: [[0s, 1], [51.1s, 3], [3m6.9s, 2], [3m11.9s, 1]]
    nodeGroups.c.target: [[0s, 1], [23.4s, 3], [2m31.2s, 2], [2m36.3s, 1]]
    nodeGroups.c.readyNodes: [[0s, 1], [51.1s, 3], [3m7s, 2], [3m12s, 1]]
