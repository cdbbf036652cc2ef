# Recorded on Cluster Autoscaler 1.36.0, MCM 0.62.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T18:56:33.799692Z.
version: 1
name: 2026-stale-create-errors
description: "Two machines fail to launch. The autoscaler's caches stall while it removes them, so it removes them again."
duration: 1m40s
autoscaler: {version: 1.36.0, firstLoop: 0s}
mcm: {version: 0.62.1}
nodeGroups:
  - {name: w, min: 1, max: 4, size: 2, node: {cpu: 2, memory: 8Gi}, bootTime: 20s, deleteTime: 10s}
workloads:
  - {name: web, replicas: 2, requests: {cpu: 1500m, memory: 1Gi}, startTime: 1s}
events:
  - {at: 1s, do: cloud-fault, nodeGroup: w, mode: out-of-capacity}
  - {at: 3s, do: scale, workload: web, replicas: 4}
  - {at: 17s, do: stale-watch, client: autoscaler, for: 21s}
observed:
  tolerance: 20s
  series:
    nodeGroups.w.target: [[0s, 2], [13.3s, 4], [23.6s, 2], [38.8s, 0]]
    nodeGroups.w.readyNodes: [[0s, 2], [1m14.8s, 1], [1m19.6s, 0]]
