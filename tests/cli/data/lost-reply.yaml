# The autoscaler's write commits, its reply is lost, and it lowers the target again.
duration: 3m
policy: naive
autoscaler:
  version: 1.19.0
  flags: {scale-down-unneeded-time: 30s, scale-down-delay-after-add: 30s, scale-down-delay-after-failure: 30s}
mcm: {version: 0.39.0}
nodeGroups:
  - {name: a, max: 10, size: 6, node: {cpu: 2, memory: 8Gi}, bootTime: 20s, deleteTime: 10s}
workloads:
  - {name: web, replicas: 6, requests: {cpu: 1500m}}
events:
  - {at: 15s, do: scale, workload: web, replicas: 3}
  - {at: 35s, do: hang, component: mcm, for: 60s}
  - {at: 0s, do: api-fault, client: autoscaler, mode: lost-reply, resource: machinedeployments, count: 1}
cases:
  - {name: the bug, seeds: 3, expect: {violations: [double-scale-down], allow: [wrong-node-removed, overprovisioning]}}
  - {name: the fix, policy: intent-ledger, seeds: 3, expect: {final: {nodeGroups.a.target: 3}}}
