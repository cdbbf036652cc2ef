# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-04T11:14:39.384205Z.
version: 1
name: asg-volume-holds-node-1.36
description: "All nodes are nearly idle. Of two in a zone one goes, but the last node of each volume's zone stays, and a zone without a volume is emptied."
duration: 3m40s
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
  - name: a
    provider: aws-asg
    zone: us-east-1a
    max: 5
    size: 2
    node: {cpu: 1930m, memory: 7Gi}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance, deadNodeRemoval: after-delete-time}
  - name: b
    provider: aws-asg
    zone: us-east-1b
    max: 5
    size: 1
    node: {cpu: 1930m, memory: 7Gi}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance, deadNodeRemoval: after-delete-time}
  - name: c
    provider: aws-asg
    zone: us-east-1c
    max: 5
    size: 1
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
    requests: {cpu: 300m, memory: 256Mi}
    volumeClaimTemplates: [{name: data, zones: [us-east-1a, us-east-1b, us-east-1a]}]
    startTime: 1s
  - {name: web, requests: {cpu: 200m, memory: 256Mi}, startTime: 1s}
events:
  - {at: 2m7s, do: scale, workload: db, replicas: 1}
observed:
  series:
    nodeGroups.a.target: [[0s, 2], [1m1.4s, 1]]
    nodeGroups.a.readyNodes: [[0s, 2], [1m13.4s, 1]]
    nodeGroups.b.target: [[0s, 1], [3m23.3s, 0]]
    nodeGroups.b.readyNodes: [[0s, 1], [3m35.3s, 0]]
    nodeGroups.c.target: [[0s, 1], [50.8s, 0]]
    nodeGroups.c.readyNodes: [[0s, 1], [1m2.8s, 0]]
