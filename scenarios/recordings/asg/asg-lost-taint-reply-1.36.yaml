# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T18:49:08.543689Z.
version: 1
name: asg-lost-taint-reply-1.36
description: "The reply to the write that taints a node is lost. The autoscaler removes the other node, and leaves the tainted one."
duration: 7m
autoscaler:
  version: 1.36.1
  flags: {scale-down-unneeded-time: 15s, scale-down-delay-after-failure: 15s, max-bulk-soft-taint-count: 0}
  firstLoop: 0s
nodeGroups:
  - name: a
    provider: aws-asg
    min: 1
    max: 2
    size: 2
    node: {cpu: 2, memory: 8Gi}
    bootTime: 33s
    deleteTime: 12s
events:
  - {at: 1s, do: api-fault, client: autoscaler, mode: lost-reply, resource: nodes, verb: write, count: 1}
checks: {stranded-node: {after: 5m30s}}
observed:
  series: {nodeGroups.a.target: [[0s, 2], [45.4s, 1]], nodeGroups.a.readyNodes: [[0s, 2], [57.4s, 1]]}
