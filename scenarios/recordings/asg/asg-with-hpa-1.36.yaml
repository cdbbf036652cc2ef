# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T15:55:55.490162Z.
version: 1
name: asg-with-hpa-1.36
description: "An HPA raises and lowers a Deployment, and the nodes follow."
duration: 5m30s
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
hpa: {version: 1.34.3, flags: {horizontal-pod-autoscaler-downscale-stabilization: 40s}, firstSync: 7s}
nodeGroups:
  - name: a
    provider: aws-asg
    min: 1
    max: 8
    node: {cpu: 1930m, memory: 7Gi}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - name: web
    replicas: 2
    requests: {cpu: 800m, memory: 256Mi}
    hpa:
      minReplicas: 2
      maxReplicas: 10
      metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}]
    startTime: 1s
    load: {cpu: [[0s, 800m], [27s, 2350m], [2m37s, 750m]]}
observed:
  series:
    nodeGroups.a.target: [[0s, 1], [47.6s, 2], [1m2.7s, 3], [3m59.5s, 2], [3m59.6s, 1]]
    nodeGroups.a.readyNodes: [[0s, 1], [1m23.6s, 2], [1m38.7s, 3], [4m11.5s, 2], [4m11.6s, 1]]
    workloads.web.replicas: [[0s, 2], [37.3s, 4], [52.5s, 6], [3m8.1s, 2]]
