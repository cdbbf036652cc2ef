# The ledger replaces a lost node that stock waits for. In the full cluster that follows, the simulation of a drain finds
# places that the scheduler does not use.
duration: 1h10m
autoscaler:
  version: 1.26.0
  flags:
    scale-down-unneeded-time: 30s
    scale-down-utilization-threshold: 0.9
    scale-down-delay-after-add: 3m
mcm: {version: 0.50.0}
nodeGroups:
  - {name: g1, zone: z1, max: 1, node: {cpu: 5, memory: 20Gi}}
  - {name: g2, zone: z2, min: 1, max: 2, node: {cpu: 5, memory: 20Gi}}
  - {name: g3, zone: z0, min: 2, max: 2, node: {cpu: 5, memory: 20Gi}}
workloads:
  - {name: w0, replicas: 2, requests: {cpu: 300m}, priority: 10}
  - {name: w2, requests: {cpu: 1200m}}
  - {name: w3, replicas: 2, requests: {cpu: 1500m}}
  - name: w4
    replicas: 3
    requests: {cpu: 1500m}
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: topology.kubernetes.io/zone}]
  - {name: w5, replicas: 2, requests: {cpu: 600m}}
events:
  - {at: 16m, do: lose-node, nodeGroup: g2}
  - {at: 26m, do: lose-node, nodeGroup: g3, count: 2}
cases:
  - {name: the ledger does not repeat it, policy: intent-ledger, seeds: 40}
  - name: but it drains again when the workloads ask for less
    policy: intent-ledger
    seeds: 40
    set: {events.2: {at: 45m, do: scale, workload: w3, replicas: 0}}
    expect: {final: {nodeGroups.g2.target: 1}}
