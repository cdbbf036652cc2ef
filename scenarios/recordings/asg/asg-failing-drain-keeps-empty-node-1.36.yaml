# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T19:16:31.711665Z.
version: 1
name: asg-failing-drain-keeps-empty-node-1.36
description: "A budget refuses to let a safe-to-evict pod go. While the autoscaler tries again and again, it keeps an empty node for that pod."
duration: 5m
autoscaler:
  version: 1.36.1
  flags:
    scale-down-unneeded-time: 15s
    scale-down-delay-after-add: 0s
    scale-down-delay-after-failure: 0s
    unremovable-node-recheck-timeout: 1m25s
    max-pod-eviction-time: 55s
  firstLoop: 0s
nodeGroups:
  - {name: a, provider: aws-asg, max: 2, size: 2, node: {cpu: 2, memory: 8Gi}, bootTime: 13s, deleteTime: 12s}
workloads:
  - {name: batch, requests: {cpu: 1100m, memory: 1Gi}}
  - name: web
    requests: {cpu: 600m, memory: 1Gi}
    annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: "true"}
    pdb: {maxUnavailable: 0}
events:
  - {at: 43s, do: scale, workload: batch, replicas: 0}
checks: {idle-node: {after: 3m30s}}
observed: {series: {nodeGroups.a.target: [[0s, 2]], nodeGroups.a.readyNodes: [[0s, 2]]}}
