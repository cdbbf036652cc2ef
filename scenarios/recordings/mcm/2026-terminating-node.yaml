# Recorded on Cluster Autoscaler 1.36.0, MCM 0.62.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T18:52:40.128196Z.
version: 1
name: 2026-terminating-node
description: "An operator lowers the replicas, and MCM drains a node. The autoscaler takes that node for the one that it then adds."
duration: 2m
autoscaler: {version: 1.36.0, firstLoop: 0s}
mcm: {version: 0.62.1}
nodeGroups:
  - {name: w, min: 1, max: 5, size: 2, node: {cpu: 2, memory: 8Gi}, bootTime: 23s, deleteTime: 40s}
workloads:
  - {name: web, replicas: 2, requests: {cpu: 1500m, memory: 1Gi}, startTime: 1s}
events:
  - {at: 3s, do: resize, nodeGroup: w, size: 1}
observed:
  tolerance: 24s
  series:
    nodeGroups.w.target: [[0s, 2], [3s, 1], [28.7s, 3]]
    nodeGroups.w.readyNodes: [[0s, 2], [59.1s, 3], [59.3s, 4], [1m13.6s, 3]]
