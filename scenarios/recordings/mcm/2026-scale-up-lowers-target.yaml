# Recorded on Cluster Autoscaler 1.36.0, MCM 0.62.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T18:57:36.709982Z.
version: 1
name: 2026-scale-up-lowers-target
description: An operator raises the replicas from 1 to 4 while the autoscaler retries a scale-up to 2.
duration: 1m40s
autoscaler: {version: 1.36.0, firstLoop: 0s}
mcm: {version: 0.62.1}
nodeGroups:
  - {name: w, min: 1, max: 5, node: {cpu: 2, memory: 8Gi}, bootTime: 10s, deleteTime: 10s}
workloads:
  - {name: web, requests: {cpu: 1500m, memory: 1Gi}, startTime: 1s}
events:
  - at: 1s
    do: api-fault
    client: autoscaler
    mode: reject
    resource: machinedeployments
    verb: write
    for: 50s
  - {at: 3s, do: scale, workload: web, replicas: 2}
  - {at: 27s, do: resize, nodeGroup: w, size: 4}
observed:
  tolerance: 20s
  series:
    nodeGroups.w.target: [[0s, 1], [27s, 4], [53.2s, 2]]
    nodeGroups.w.readyNodes: [[0s, 1], [44.3s, 2], [44.4s, 4], [1m33.8s, 3], [1m34s, 2]]
