# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-04T11:08:05.422183Z.
version: 1
name: asg-one-group-zone-spread-1.36
description: "One ASG over three zones, whose pods must spread over them, goes from 3 pods to 6."
duration: 4m30s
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
    min: 3
    max: 9
    node: {cpu: 1930m, memory: 7Gi}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance, rebalanceDelay: 23s, deadNodeRemoval: after-delete-time}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - name: web
    replicas: 3
    requests: {cpu: 1500m, memory: 256Mi}
    topologySpreadConstraints: [{topologyKey: topology.kubernetes.io/zone}]
    startTime: 1s
events:
  - {at: 14s, do: scale, workload: web, replicas: 6}
observed:
  series:
    nodeGroups.a.target: [[0s, 3], [25.1s, 4], [1m16.5s, 5]]
    nodeGroups.a.readyNodes: [[0s, 3], [1m1.1s, 4], [1m52.6s, 5]]
