# Recorded on Cluster Autoscaler 1.36.0, MCM 0.62.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T19:16:39.2872Z.
version: 1
name: 2026-rollout-after-taint
description: A rollout begins after the autoscaler has tainted a node. A budget then blocks the rollout.
duration: 3m
autoscaler:
  version: 1.36.0
  flags: {scale-down-unneeded-time: 15s, node-delete-delay-after-taint: 25s}
  firstLoop: 0s
mcm: {version: 0.62.1}
nodeGroups:
  - {name: w, min: 1, max: 2, node: {cpu: 2, memory: 8Gi}, bootTime: 12s, deleteTime: 10s}
workloads:
  - {name: web, requests: {cpu: 1500m, memory: 1Gi}, pdb: {maxUnavailable: 0}, startTime: 1s}
events:
  - {at: 3s, do: resize, nodeGroup: w, size: 2}
  - {at: 58s, do: rollout, nodeGroup: w}
checks: {stranded-node: {after: 1m30s}}
observed:
  series:
    nodeGroups.w.target: [[0s, 1], [3s, 2]]
    nodeGroups.w.readyNodes: [[0s, 1], [22.5s, 2], [1m17.4s, 3]]
