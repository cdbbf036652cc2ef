# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-04T11:14:36.622629Z.
version: 1
name: asg-one-group-zone-outage-1.36
description: "A zone of an ASG over three dies and returns. The ASG launches in the others, and then rebalances."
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
    zones: [us-east-1a, us-east-1b, us-east-1c]
    min: 1
    max: 6
    size: 3
    node: {cpu: 1930m, memory: 7Gi}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance, rebalanceDelay: 23s, deadNodeRemoval: after-delete-time}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - {name: web, replicas: 3, requests: {cpu: 1500m, memory: 256Mi}, startTime: 1s}
events:
  - {at: 14s, do: zone-outage, zone: us-east-1b, for: 1m43s}
observed:
  series:
    nodeGroups.a.target: [[0s, 3]]
    nodeGroups.a.readyNodes: [[0s, 3], [26s, 2], [50s, 3], [2m53s, 2], [2m56s, 3]]
