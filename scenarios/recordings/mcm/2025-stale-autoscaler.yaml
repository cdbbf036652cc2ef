# Recorded on Cluster Autoscaler 1.30.1, MCM and Kubernetes 1.34.3. Time 0 was 2027-01-02T19:09:09.373281Z.
version: 1
name: 2025-stale-autoscaler
description: "The autoscaler's caches are behind while it removes a node, so it chooses the same node again."
duration: 2m30s
autoscaler: {version: 1.30.2, flags: {scale-down-unneeded-time: 15s}, firstLoop: 0s}
mcm: {version: 0.56.1}
nodeGroups:
  - {name: w, min: 1, max: 3, size: 3, node: {cpu: 2, memory: 8Gi}, bootTime: 20s, deleteTime: 10s}
workloads:
  - {name: web, replicas: 2, requests: {cpu: 1500m, memory: 1Gi}, startTime: 1s}
events:
  - {at: 17s, do: stale-watch, client: autoscaler, for: 1m5s}
observed:
  series:
    nodeGroups.w.target: [[0s, 3], [25.2s, 2], [1m26.1s, 1], [1m53.5s, 2], [2m3.6s, 3]]
    nodeGroups.w.readyNodes: [[0s, 3], [1m1s, 2], [2m6.9s, 1], [2m25.8s, 2]]
