# Recorded on Cluster Autoscaler 1.36.0, MCM 0.62.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T16:26:07.948347Z.
version: 1
name: 2026-throttled-autoscaler
description: "The autoscaler's writes of MachineDeployments get 429 for 40 s during a scale-down."
duration: 3m40s
defaults: gardener
autoscaler:
  version: 1.36.0
  flags:
    initial-node-group-backoff-duration: 1m30s
    scale-down-unneeded-time: 40s
    max-node-provision-time: 2m
    scale-down-delay-after-add: 40s
    scale-down-delay-after-failure: 40s
    unremovable-node-recheck-timeout: 30s
  firstLoop: 0s
mcm: {version: 0.62.1}
nodeGroups:
  - {name: w, min: 1, max: 6, size: 5, node: {cpu: 1930m, memory: 7Gi}, bootTime: 20s, deleteTime: 10s}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - {name: web, replicas: 5, requests: {cpu: 1500m, memory: 256Mi}, startTime: 1s}
events:
  - {at: 3s, do: scale, workload: web, replicas: 2}
  - at: 43s
    do: api-fault
    client: autoscaler
    mode: throttle
    resource: machinedeployments
    verb: write
    delay: 3s
    for: 40s
observed:
  series:
    nodeGroups.w.target: [[0s, 5], [1m25.9s, 4], [1m31s, 2]]
    nodeGroups.w.readyNodes: [[0s, 5], [2m1.6s, 4], [2m6.7s, 2]]
