# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-04T11:13:03.867551Z.
version: 1
name: asg-volume-from-zero-1.36
description: Two volumes are in zones whose groups are empty. The templates have the label that the volumes name.
duration: 4m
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
    min: 1
    max: 5
    node: {cpu: 1930m, memory: 7Gi, labels: {topology.example.com/zone: us-east-1a}}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance, deadNodeRemoval: after-delete-time}
  - name: b
    provider: aws-asg
    zone: us-east-1b
    max: 5
    node: {cpu: 1930m, memory: 7Gi, labels: {topology.example.com/zone: us-east-1b}}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance, deadNodeRemoval: after-delete-time}
  - name: c
    provider: aws-asg
    zone: us-east-1c
    max: 5
    node: {cpu: 1930m, memory: 7Gi, labels: {topology.example.com/zone: us-east-1c}}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance, deadNodeRemoval: after-delete-time}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - name: db
    kind: StatefulSet
    requests: {cpu: 400m, memory: 256Mi}
    volumeClaimTemplates:
      - {name: data, topologyKey: topology.example.com/zone, zones: [us-east-1a, us-east-1b, us-east-1c]}
    startTime: 1s
events:
  - {at: 14s, do: scale, workload: db, replicas: 3}
  - {at: 2m27s, do: scale, workload: db, replicas: 1}
observed:
  series:
    nodeGroups.a.target: [[0s, 1]]
    nodeGroups.a.readyNodes: [[0s, 1]]
    nodeGroups.b.target: [[0s, 0], [24.7s, 1], [3m30.5s, 0]]
    nodeGroups.b.readyNodes: [[0s, 0], [1m0.7s, 1], [3m42.5s, 0]]
    nodeGroups.c.target: [[0s, 0], [1m12.5s, 1], [3m20.2s, 0]]
    nodeGroups.c.readyNodes: [[0s, 0], [1m48.5s, 1], [3m32.2s, 0]]
