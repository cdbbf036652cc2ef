# Recorded on Cluster Autoscaler 1.36.0, MCM 0.62.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T18:59:39.977023Z.
version: 1
name: 2026-create-errors-below-min
description: "An operator has left a group below its minimum. Two new machines fail to launch, and the autoscaler removes both."
duration: 1m30s
autoscaler: {version: 1.36.0, firstLoop: 0s}
mcm: {version: 0.62.1}
nodeGroups:
  - {name: w, min: 2, max: 4, node: {cpu: 2, memory: 8Gi}, bootTime: 20s, deleteTime: 1s}
workloads:
  - {name: web, replicas: 0, requests: {cpu: 1500m, memory: 1Gi}, startTime: 1s}
events:
  - {at: 1s, do: cloud-fault, nodeGroup: w, mode: out-of-capacity}
  - {at: 1s, do: resize, nodeGroup: w, size: 1}
  - {at: 43s, do: scale, workload: web, replicas: 3}
observed:
  tolerance: 18s
  series:
    nodeGroups.w.target: [[0s, 2], [1s, 1], [53.3s, 3], [1m3.7s, 1]]
    nodeGroups.w.readyNodes: [[0s, 2], [27.7s, 1]]
