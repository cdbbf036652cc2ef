# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T16:20:15.412269Z.
version: 1
name: asg-priority-fallback-1.36
description: The preferred group has no capacity for 100 s. A second scale-up comes after its back-off.
duration: 5m
autoscaler:
  version: 1.36.1
  flags:
    expander: [priority]
    initial-node-group-backoff-duration: 1m30s
    scale-down-unneeded-time: 40s
    max-node-provision-time: 2m
    scale-down-delay-after-add: 40s
    scale-down-delay-after-failure: 40s
    unremovable-node-recheck-timeout: 30s
  firstLoop: 0s
nodeGroups:
  - name: spot
    provider: aws-asg
    min: 1
    max: 6
    node: {cpu: 1930m, memory: 7Gi}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    priority: 50
    asg: {terminationPolicy: OldestInstance}
  - name: demand
    provider: aws-asg
    min: 1
    max: 6
    node: {cpu: 1930m, memory: 7Gi}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    priority: 10
    asg: {terminationPolicy: OldestInstance}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - {name: web, replicas: 2, requests: {cpu: 1500m, memory: 256Mi}, startTime: 1s}
events:
  - {at: 1s, do: cloud-fault, nodeGroup: spot, mode: out-of-capacity, for: 1m40s}
  - {at: 13s, do: scale, workload: web, replicas: 4}
  - {at: 3m53s, do: scale, workload: web, replicas: 5}
observed:
  series:
    nodeGroups.spot.target: [[0s, 1], [23.2s, 3], [53.7s, 1], [4m3.2s, 2]]
    nodeGroups.spot.readyNodes: [[0s, 1], [4m39.2s, 2]]
    nodeGroups.demand.target: [[0s, 1], [53.8s, 3]]
    nodeGroups.demand.readyNodes: [[0s, 1], [1m29.8s, 3]]
