# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T19:01:25.798659Z.
version: 1
name: asg-restart-leaves-taint-1.36
description: "The autoscaler restarts after it has tainted a node, and its one write to remove the taint is refused."
duration: 3m
autoscaler:
  version: 1.36.1
  flags: {scale-down-unneeded-time: 15s, max-bulk-soft-taint-count: 0, node-delete-delay-after-taint: 25s}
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
  - {at: 37s, do: restart, component: autoscaler, for: 3s}
  - {at: 37s, do: api-fault, client: autoscaler, mode: reject, resource: nodes, verb: write, count: 1}
checks: {stranded-node: {after: 1m}}
observed:
  series: {nodeGroups.a.target: [[0s, 2], [1m37.8s, 1]], nodeGroups.a.readyNodes: [[0s, 2], [1m49.8s, 1]]}
