# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T18:35:30.545096Z.
version: 1
name: asg-two-pools-1.36
description: Two pools in three zones each grow and shrink at the same time.
duration: 3m40s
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
  - name: web-z1
    provider: aws-asg
    zone: us-east-1a
    min: 1
    max: 6
    node: {cpu: 1930m, memory: 7Gi, labels: {pool: web}}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance}
  - name: web-z2
    provider: aws-asg
    zone: us-east-1b
    min: 1
    max: 6
    node: {cpu: 1930m, memory: 7Gi, labels: {pool: web}}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance}
  - name: web-z3
    provider: aws-asg
    zone: us-east-1c
    min: 1
    max: 6
    node: {cpu: 1930m, memory: 7Gi, labels: {pool: web}}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance}
  - name: web-big-z1
    provider: aws-asg
    zone: us-east-1a
    min: 1
    max: 6
    node: {cpu: 3920m, memory: 7Gi, labels: {pool: web-big}}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance}
  - name: web-big-z2
    provider: aws-asg
    zone: us-east-1b
    max: 6
    node: {cpu: 3920m, memory: 7Gi, labels: {pool: web-big}}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance}
  - name: web-big-z3
    provider: aws-asg
    zone: us-east-1c
    max: 6
    node: {cpu: 3920m, memory: 7Gi, labels: {pool: web-big}}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance}
workloads:
  - {name: shop, replicas: 3, requests: {cpu: 1500m, memory: 256Mi}, nodeSelector: {pool: web}, startTime: 1s}
  - {name: batch, requests: {cpu: 3, memory: 256Mi}, nodeSelector: {pool: web-big}, startTime: 1s}
events:
  - {at: 13s, do: scale, workload: shop, replicas: 8}
  - {at: 13s, do: scale, workload: batch, replicas: 5}
  - {at: 1m43s, do: scale, workload: shop, replicas: 3}
  - {at: 1m43s, do: scale, workload: batch, replicas: 2}
observed:
  series:
    nodeGroups.web-z1.target: [[0s, 1], [23.2s, 3], [2m32.2s, 2], [2m32.3s, 1]]
    nodeGroups.web-z1.readyNodes: [[0s, 1], [59.2s, 3], [2m44.2s, 2], [2m44.3s, 1]]
    nodeGroups.web-z2.target: [[0s, 1], [23.2s, 3], [2m32.3s, 1]]
    nodeGroups.web-z2.readyNodes: [[0s, 1], [59.3s, 3], [2m44.3s, 1]]
    nodeGroups.web-z3.target: [[0s, 1], [23.3s, 2], [2m32.2s, 1]]
    nodeGroups.web-z3.readyNodes: [[0s, 1], [59.3s, 2], [2m44.2s, 1]]
    nodeGroups.web-big-z1.target: [[0s, 1]]
    nodeGroups.web-big-z1.readyNodes: [[0s, 1]]
    nodeGroups.web-big-z2.target: [[0s, 0], [23.7s, 2], [2m32.2s, 1]]
    nodeGroups.web-big-z2.readyNodes: [[0s, 0], [59.7s, 2], [2m44.2s, 1]]
    nodeGroups.web-big-z3.target: [[0s, 0], [23.7s, 2], [2m32.3s, 0]]
    nodeGroups.web-big-z3.readyNodes: [[0s, 0], [59.7s, 2], [2m44.3s, 0]]
