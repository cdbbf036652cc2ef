# Recorded on MCM 0.62.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T16:34:11.167021Z.
version: 1
name: 2026-resize-during-rollout
description: An operator raises a pool from 3 to 4 while its last new machine boots.
duration: 3m20s
defaults: gardener
mcm: {version: 0.62.1}
nodeGroups:
  - name: w
    min: 3
    max: 4
    autoscaled: false
    node: {cpu: 4, memory: 16Gi}
    bootTime: 30s
    deleteTime: 10s
    maxSurge: 2
    minReadySeconds: 500
workloads:
  - {name: api, replicas: 3, requests: {cpu: 3, memory: 1Gi}}
events:
  - {at: 5s, do: rollout, nodeGroup: w}
  - {at: 1m25s, do: resize, nodeGroup: w, size: 4}
observed:
  series:
    nodeGroups.w.target: [[0s, 3], [1m25s, 4]]
    nodeGroups.w.readyNodes: [[0s, 3], [42.5s, 5], [1m24.1s, 4], [1m24.2s, 3], [2m2.7s, 5], [2m44.1s, 4]]
