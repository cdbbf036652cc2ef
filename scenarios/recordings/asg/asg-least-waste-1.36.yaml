# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T15:53:19.043587Z.
version: 1
name: asg-least-waste-1.36
description: Small pods and then a large one choose between two node sizes.
duration: 3m20s
autoscaler:
  version: 1.36.1
  flags:
    initial-node-group-backoff-duration: 1m30s
    scale-down-unneeded-time: 40s
    max-node-provision-time: 2m
    scale-down-delay-after-add: 40s
    scale-down-delay-after-failure: 40s
    unremovable-node-recheck-timeout: 30s
  firstLoop: 0s
nodeGroups:
  - name: small
    provider: aws-asg
    min: 1
    max: 6
    node: {cpu: 1930m, memory: 7Gi}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance}
  - name: large
    provider: aws-asg
    min: 1
    max: 6
    node: {cpu: 7900m, memory: 30Gi}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - {name: big, requests: {cpu: 7, memory: 256Mi}, startTime: 1s}
  - {name: web, requests: {cpu: 1500m, memory: 256Mi}, startTime: 1s}
events:
  - {at: 13s, do: scale, workload: web, replicas: 2}
  - {at: 1m13s, do: scale, workload: big, replicas: 2}
  - {at: 2m13s, do: scale, workload: web, replicas: 7}
observed:
  series:
    nodeGroups.small.target: [[0s, 1], [23.3s, 2]]
    nodeGroups.small.readyNodes: [[0s, 1], [59.3s, 2]]
    nodeGroups.large.target: [[0s, 1], [1m23.3s, 2], [2m23.3s, 3]]
    nodeGroups.large.readyNodes: [[0s, 1], [1m59.3s, 2], [2m59.3s, 3]]
