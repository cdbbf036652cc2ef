# Recorded on Cluster Autoscaler 1.36.0, MCM 0.62.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T19:04:49.528088Z.
version: 1
name: 2026-stale-target
description: "The autoscaler's cache of MachineDeployments stalls for 8 s while it adds a node for one pod."
duration: 1m20s
autoscaler: {version: 1.36.0, flags: {expander: [random]}, firstLoop: 0s}
mcm: {version: 0.62.1}
nodeGroups:
  - {name: w-1, max: 1, node: {cpu: 2, memory: 8Gi}, bootTime: 33s}
  - {name: w-2, max: 1, node: {cpu: 2, memory: 8Gi}, bootTime: 33s}
  - {name: w-3, max: 1, node: {cpu: 2, memory: 8Gi}, bootTime: 33s}
  - {name: w-4, max: 1, node: {cpu: 2, memory: 8Gi}, bootTime: 33s}
  - {name: w-5, max: 1, node: {cpu: 2, memory: 8Gi}, bootTime: 33s}
workloads:
  - {name: web, replicas: 0, requests: {cpu: 1500m, memory: 1Gi}, startTime: 1s}
events:
  - {at: 3s, do: scale, workload: web, replicas: 1}
  - {at: 7s, do: stale-watch, client: autoscaler, resource: machinedeployments, for: 8s}
observed:
  seeds: 200
  share: 0.01
  tolerance: 16s
  series:
    nodeGroups.w-1.target: [[0s, 0], [13.3s, 1]]
    nodeGroups.w-1.readyNodes: [[0s, 0], [53.7s, 1]]
    nodeGroups.w-2.target: [[0s, 0], [13.6s, 1]]
    nodeGroups.w-2.readyNodes: [[0s, 0], [54.1s, 1]]
    nodeGroups.w-3.target: [[0s, 0], [14s, 1]]
    nodeGroups.w-3.readyNodes: [[0s, 0], [55.3s, 1]]
    nodeGroups.w-4.target: [[0s, 0], [13.5s, 1]]
    nodeGroups.w-4.readyNodes: [[0s, 0], [54s, 1]]
    nodeGroups.w-5.target: [[0s, 0]]
    nodeGroups.w-5.readyNodes: [[0s, 0]]
