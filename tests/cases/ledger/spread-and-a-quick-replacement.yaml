# Autoscaler 1.33.4 forgets that a drained node is still a domain of a spread constraint, and so has to replace it.
duration: 70m
autoscaler: {version: 1.33.4}
mcm: {version: 0.61.3}
nodeGroups:
  - {name: a, max: 3, size: 2, node: {cpu: 4, memory: 16Gi}, bootTime: 10s, deleteTime: 90s}
workloads:
  - {name: web, replicas: 2, requests: {cpu: 900m}, topologySpreadConstraints: [{topologyKey: kubernetes.io/hostname}]}
cases:
  - name: the ledger does not drain a node only to replace it
    policy: intent-ledger
    seeds: 10
    expect: {metrics: {machinesCreated: "== 0"}}
