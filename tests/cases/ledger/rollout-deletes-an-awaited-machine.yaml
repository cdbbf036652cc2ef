# A rolling update deletes a machine of a recorded scale-up, and blocked drains hold up its replacement.
duration: 20m
nodeGroups:
  - {name: a, max: 5, size: 3, node: {cpu: 4, memory: 16Gi}, maxUnavailable: 1}
workloads:
  - {name: db, replicas: 3, requests: {cpu: 3}, pdb: {maxUnavailable: 0}}
  - {name: web, replicas: 0, requests: {cpu: 3}}
events:
  - {at: 1m, do: resize, nodeGroup: a, size: 0}
  - {at: 5m, do: scale, workload: web, replicas: 2}
  - {at: 6m, do: rollout, nodeGroup: a}
checks: {pending-too-long: {after: 5m}}
cases:
  - name: the autoscaler does not wait for the deleted machine
    policy: intent-ledger
    seeds: 10
    expect: {final: {workloads.web.readyPods: 2}}
