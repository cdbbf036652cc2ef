# Recorded on Cluster Autoscaler 1.36.0, MCM 0.62.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T18:31:35.602757Z.
version: 1
name: 2026-two-pools
description: Two pools in three zones each grow and shrink at the same time.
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
  - name: web-z1
    zone: us-east-1a
    min: 1
    max: 6
    node: {cpu: 1930m, memory: 7Gi, labels: {pool: web, worker.gardener.cloud/pool: web}}
    bootTime: 20s
    deleteTime: 10s
  - name: web-z2
    zone: us-east-1b
    min: 1
    max: 6
    node: {cpu: 1930m, memory: 7Gi, labels: {pool: web, worker.gardener.cloud/pool: web}}
    bootTime: 20s
    deleteTime: 10s
  - name: web-z3
    zone: us-east-1c
    min: 1
    max: 6
    node: {cpu: 1930m, memory: 7Gi, labels: {pool: web, worker.gardener.cloud/pool: web}}
    bootTime: 20s
    deleteTime: 10s
  - name: web-big-z1
    zone: us-east-1a
    min: 1
    max: 6
    node: {cpu: 3920m, memory: 7Gi, labels: {pool: web-big, worker.gardener.cloud/pool: web-big}}
    bootTime: 20s
    deleteTime: 10s
  - name: web-big-z2
    zone: us-east-1b
    max: 6
    node: {cpu: 3920m, memory: 7Gi, labels: {pool: web-big, worker.gardener.cloud/pool: web-big}}
    bootTime: 20s
    deleteTime: 10s
  - name: web-big-z3
    zone: us-east-1c
    max: 6
    node: {cpu: 3920m, memory: 7Gi, labels: {pool: web-big, worker.gardener.cloud/pool: web-big}}
    bootTime: 20s
    deleteTime: 10s
workloads:
  - {name: shop, replicas: 3, requests: {cpu: 1500m, memory: 256Mi}, nodeSelector: {pool: web}, startTime: 1s}
  - {name: batch, requests: {cpu: 3, memory: 256Mi}, nodeSelector: {pool: web-big}, startTime: 1s}
events:
  - {at: 13s, do: scale, workload: shop, replicas: 8}
  - {at: 13s, do: scale, workload: batch, replicas: 5}
  - {at: 1m43s, do: scale, workload: shop, replicas: 3}
  - {at: 1m43s, do: scale, workload: batch, replicas: 2}
observed:
  series:
    nodeGroups.web-z1.target: [[0s, 1], [23.4s, 3], [2m32.5s, 2], [2m37.6s, 1]]
    nodeGroups.web-z1.readyNodes: [[0s, 1], [51s, 3], [3m8.4s, 2], [3m13.3s, 1]]
    nodeGroups.web-z2.target: [[0s, 1], [23.4s, 3], [2m32.5s, 2], [2m37.6s, 1]]
    nodeGroups.web-z2.readyNodes: [[0s, 1], [51.1s, 2], [51.2s, 3], [3m8.3s, 2], [3m13.2s, 1]]
    nodeGroups.web-z3.target: [[0s, 1], [23.5s, 2], [2m32.5s, 1]]
    nodeGroups.web-z3.readyNodes: [[0s, 1], [51.1s, 2], [3m8.3s, 1]]
    nodeGroups.web-big-z1.target: [[0s, 1]]
    nodeGroups.web-big-z1.readyNodes: [[0s, 1]]
    nodeGroups.web-big-z2.target: [[0s, 0], [23.8s, 2], [2m32.5s, 1], [2m37.6s, 0]]
    nodeGroups.web-big-z2.readyNodes: [[0s, 0], [51.3s, 1], [51.4s, 2], [3m8.3s, 1], [3m13.2s, 0]]
    nodeGroups.web-big-z3.target: [[0s, 0], [23.8s, 2], [2m32.5s, 1]]
    nodeGroups.web-big-z3.readyNodes: [[0s, 0], [51.3s, 1], [51.4s, 2], [3m8.2s, 1]]
