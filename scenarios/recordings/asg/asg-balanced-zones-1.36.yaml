# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T15:49:38.206558Z.
version: 1
name: asg-balanced-zones-1.36
description: "Three similar groups share a scale-up of six nodes, and then give them back."
duration: 4m20s
autoscaler:
  version: 1.36.1
  flags:
    balance-similar-node-groups: true
    initial-node-group-backoff-duration: 1m30s
    scale-down-unneeded-time: 40s
    max-node-provision-time: 2m
    scale-down-delay-after-add: 40s
    scale-down-delay-after-failure: 40s
    unremovable-node-recheck-timeout: 30s
  firstLoop: 0s
nodeGroups:
  - name: a
    provider: aws-asg
    zone: us-east-1a
    min: 1
    max: 6
    node: {cpu: 1930m, memory: 7Gi, labels: {pool: w}}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance}
  - name: b
    provider: aws-asg
    zone: us-east-1b
    min: 1
    max: 6
    node: {cpu: 1930m, memory: 7Gi, labels: {pool: w}}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance}
  - name: c
    provider: aws-asg
    zone: us-east-1c
    min: 1
    max: 6
    node: {cpu: 1930m, memory: 7Gi, labels: {pool: w}}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - {name: web, replicas: 3, requests: {cpu: 1500m, memory: 256Mi}, startTime: 1s}
events:
  - {at: 13s, do: scale, workload: web, replicas: 9}
  - {at: 2m5s, do: scale, workload: web, replicas: 3}
observed:
  series:
    nodeGroups.a.target: [[0s, 1], [23.3s, 3], [3m1.5s, 2], [3m1.6s, 1]]
    nodeGroups.a.readyNodes: [[0s, 1], [59.3s, 3], [3m13.5s, 2], [3m13.6s, 1]]
    nodeGroups.b.target: [[0s, 1], [23.3s, 3], [3m1.6s, 2], [3m1.7s, 1]]
    nodeGroups.b.readyNodes: [[0s, 1], [59.3s, 2], [59.4s, 3], [3m13.6s, 2], [3m13.7s, 1]]
    nodeGroups.c.target: [[0s, 1], [23.4s, 3], [3m1.6s, 2], [3m1.7s, 1]]
    nodeGroups.c.readyNodes: [[0s, 1], [59.4s, 2], [59.5s, 3], [3m13.6s, 2], [3m13.7s, 1]]
