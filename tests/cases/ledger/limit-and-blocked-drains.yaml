# After a resize, a budget keeps three nodes from draining. They count towards max-nodes-total.
duration: 45m
autoscaler: {flags: {max-nodes-total: 4}}
nodeGroups:
  - {name: a, max: 9, size: 4, node: {cpu: 4, memory: 16Gi}}
workloads:
  - {name: db, replicas: 4, requests: {cpu: 3}, pdb: {maxUnavailable: 0}}
  - {name: web, replicas: 0, requests: {cpu: 3}}
events:
  - {at: 1m, do: resize, nodeGroup: a, size: 1}
  - {at: 5m, do: scale, workload: web, replicas: 1}
cases:
  - {name: a full cluster is not the autoscaler's fault, expect: {final: {workloads.web.pendingPods: 1}}}
