# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-04T11:13:35.403291Z.
version: 1
name: asg-volume-from-zero-untagged-1.36
description: "The template of an empty group lacks the label that a volume names. Its pods wait until another pod has brought a node, which is then copied."
duration: 4m20s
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
    template: {labels: {}}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance, deadNodeRemoval: after-delete-time}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - name: db
    kind: StatefulSet
    requests: {cpu: 1200m, memory: 256Mi}
    volumeClaimTemplates:
      - {name: data, topologyKey: topology.example.com/zone, zones: [us-east-1a, us-east-1b, us-east-1b]}
    startTime: 1s
    podManagementPolicy: Parallel
  - name: tool
    replicas: 0
    requests: {cpu: 200m, memory: 256Mi}
    nodeSelector: {topology.kubernetes.io/zone: us-east-1b}
    startTime: 1s
events:
  - {at: 14s, do: scale, workload: db, replicas: 3}
  - {at: 1m7s, do: scale, workload: tool, replicas: 1}
observed:
  series:
    nodeGroups.a.target: [[0s, 1]]
    nodeGroups.a.readyNodes: [[0s, 1]]
    nodeGroups.b.target: [[0s, 0], [1m17.5s, 1], [2m58.8s, 2]]
    nodeGroups.b.readyNodes: [[0s, 0], [1m53.5s, 1], [3m34.8s, 2]]
