# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T15:57:28.902747Z.
version: 1
name: asg-partition-1.36
description: "A node is cut off for good. Its pod is evicted after 30 s, and the node goes as unready."
duration: 5m
autoscaler:
  version: 1.36.1
  flags:
    initial-node-group-backoff-duration: 1m30s
    scale-down-unneeded-time: 40s
    scale-down-unready-time: 1m
    max-node-provision-time: 2m
    scale-down-delay-after-add: 40s
    scale-down-delay-after-failure: 40s
    unremovable-node-recheck-timeout: 30s
  firstLoop: 0s
nodeGroups:
  - name: a
    provider: aws-asg
    min: 1
    max: 6
    size: 3
    node: {cpu: 1930m, memory: 7Gi}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - name: web
    replicas: 3
    requests: {cpu: 1500m, memory: 256Mi}
    tolerations:
      - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 30}
    startTime: 1s
events:
  - {at: 13s, do: partition, nodeGroup: a, count: 1}
observed:
  series:
    nodeGroups.a.target: [[0s, 3], [1m37s, 4], [4m3.5s, 3]]
    nodeGroups.a.readyNodes: [[0s, 3], [56.8s, 2], [2m13s, 3]]
