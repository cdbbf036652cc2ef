# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-04T11:08:53.021573Z.
version: 1
name: asg-zone-outage-1.36
description: "A zone dies with one of two groups. The Deployment's pod moves to the other zone, and the pod with a volume waits for its own."
duration: 5m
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
    size: 2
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
    requests: {cpu: 1500m, memory: 256Mi}
    volumeClaimTemplates: [{name: data, zones: [us-east-1b]}]
    startTime: 1s
  - {name: web, replicas: 2, requests: {cpu: 1500m, memory: 256Mi}, startTime: 1s}
events:
  - {at: 14s, do: zone-outage, zone: us-east-1b, for: 2m53s}
observed:
  series:
    nodeGroups.a.target: [[0s, 1], [1m37.1s, 2]]
    nodeGroups.a.readyNodes: [[0s, 1], [2m13.1s, 2]]
    nodeGroups.b.target: [[0s, 2], [3m20.5s, 3], [4m37.6s, 2]]
    nodeGroups.b.readyNodes: [[0s, 2], [26.1s, 0], [3m43s, 1], [3m43.1s, 2], [3m56.5s, 3], [4m49.7s, 2]]
