# A cordon that outlasts the limit of `stranded-node` is the operator's wish.
duration: 40m
nodeGroups:
  - {name: a, min: 2, max: 2, size: 2, node: {cpu: 4, memory: 16Gi}}
workloads:
  - {name: web, replicas: 2, requests: {cpu: 2}}
events:
  - {at: 1m, do: cordon, nodeGroup: a, count: 2, for: 30m}
  - {at: 5m, do: scale, workload: web, replicas: 4}
cases:
  - name: the pods wait for its end
    expect: {final: {workloads.web.pendingPods: 0}, metrics: {pendingP99: ">= 26m"}}
