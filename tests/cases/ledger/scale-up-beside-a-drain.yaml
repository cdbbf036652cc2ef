# A surge pod needs a node in one group while another is being drained.
duration: 1h
nodeGroups:
- {name: a, min: 1, max: 12, size: 10, node: {cpu: 4, memory: 16Gi, labels: {pool: a}}}
- {name: b, min: 1, max: 5, size: 1, node: {cpu: 4, memory: 16Gi, labels: {pool: b}}}
workloads:
- {name: web, replicas: 10, requests: {cpu: 500m}, nodeSelector: {pool: a}}
- {name: db, replicas: 1, requests: {cpu: 3}, nodeSelector: {pool: b}}
events:
- {at: 10m30s, do: rollout, workload: db}
cases:
  - {name: the drains go on, policy: intent-ledger, seeds: 3, expect: {final: {nodeGroups.a.target: 2}}}
