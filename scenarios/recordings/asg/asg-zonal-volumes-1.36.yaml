# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-04T11:08:42.266286Z.
version: 1
name: asg-zonal-volumes-1.36
description: "A StatefulSet over one group for each zone grows onto its old volumes, two of them in one zone, and shrinks again."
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
    max: 5
    node: {cpu: 1930m, memory: 7Gi}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance, deadNodeRemoval: after-delete-time}
  - name: b
    provider: aws-asg
    zone: us-east-1b
    min: 1
    max: 5
    node: {cpu: 1930m, memory: 7Gi}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance, deadNodeRemoval: after-delete-time}
  - name: c
    provider: aws-asg
    zone: us-east-1c
    min: 1
    max: 5
    node: {cpu: 1930m, memory: 7Gi}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance, deadNodeRemoval: after-delete-time}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - name: db
    kind: StatefulSet
    replicas: 3
    requests: {cpu: 1500m, memory: 256Mi}
    volumeClaimTemplates:
      - {name: data, zones: [us-east-1a, us-east-1b, us-east-1c, us-east-1c, us-east-1c, us-east-1b]}
    startTime: 1s
    podManagementPolicy: Parallel
events:
  - {at: 14s, do: scale, workload: db, replicas: 6}
  - {at: 2m17s, do: scale, workload: db, replicas: 3}
observed:
  series:
    nodeGroups.a.target: [[0s, 1]]
    nodeGroups.a.readyNodes: [[0s, 1]]
    nodeGroups.b.target: [[0s, 1], [25.1s, 2], [3m14.8s, 1]]
    nodeGroups.b.readyNodes: [[0s, 1], [1m1.2s, 2], [3m26.8s, 1]]
    nodeGroups.c.target: [[0s, 1], [24.8s, 3], [3m14.8s, 2], [3m14.9s, 1]]
    nodeGroups.c.readyNodes: [[0s, 1], [1m0.9s, 2], [1m1s, 3], [3m26.9s, 1]]
