# Recorded on Cluster Autoscaler 1.36.0, MCM 0.62.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T18:58:37.486955Z.
version: 1
name: 2026-retry-below-min
description: "The autoscaler's decrement is refused. Before it tries again, an operator lowers the replicas to the minimum."
duration: 2m
autoscaler: {version: 1.36.0, flags: {scale-down-unneeded-time: 15s}, firstLoop: 0s}
mcm: {version: 0.62.1}
nodeGroups:
  - {name: w, min: 2, max: 3, size: 3, node: {cpu: 2, memory: 8Gi}, bootTime: 20s, deleteTime: 10s}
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
  - {at: 47s, do: resize, nodeGroup: w, size: 2}
observed:
  tolerance: 24s
  series:
    nodeGroups.w.target: [[0s, 3], [47s, 2], [55.3s, 1]]
    nodeGroups.w.readyNodes: [[0s, 3], [1m27.7s, 2], [1m30.7s, 1]]
