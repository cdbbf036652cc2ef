# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T18:47:22.249054Z.
version: 1
name: asg-terminating-node-1.36
description: One pod arrives while a node that the autoscaler has removed is still shutting down.
duration: 2m
autoscaler: {version: 1.36.1, flags: {scale-down-unneeded-time: 15s}, firstLoop: 0s}
nodeGroups:
  - name: a
    provider: aws-asg
    min: 1
    max: 6
    size: 2
    node: {cpu: 2, memory: 8Gi}
    bootTime: 33s
    deleteTime: 1m
workloads:
  - {name: web, requests: {cpu: 1500m, memory: 1Gi}, startTime: 1s}
events:
  - {at: 47s, do: scale, workload: web, replicas: 2}
observed:
  tolerance: 24s
  series:
    nodeGroups.a.target: [[0s, 2], [25.2s, 1], [57.2s, 3]]
    nodeGroups.a.readyNodes: [[0s, 2], [1m25.2s, 1], [1m37.2s, 2], [1m37.3s, 3]]
