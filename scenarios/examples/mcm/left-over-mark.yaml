# https://github.com/gardener/autoscaler/issues/328. No recording backs this scenario.
#
# Removing a node took two writes: mark its Machine, then lower the count. Here the second keeps failing
# and the mark stays. The node gets a pod again, and the old mark wins the next scale-down.
version: 1
name: left-over-mark
description: A mark from a failed scale-down stays, and a later one removes the wrong machine.
duration: 12m

autoscaler:
  version: 1.19.0
  firstLoop: 10s
  flags: {scale-down-unneeded-time: 1m, scale-down-delay-after-add: 1m, scale-down-delay-after-failure: 1m}
mcm: {version: 0.39.0}

nodeGroups:
  - {name: workers, min: 0, max: 4, size: 2, node: {cpu: 2, memory: 8Gi}}

workloads:
  - {name: shop, replicas: 1, requests: {cpu: 1500m, memory: 1Gi}}
  - {name: batch, replicas: 1, requests: {cpu: 1500m, memory: 1Gi}}

events:
  - {at: 15s, do: scale, workload: shop, replicas: 0}
  - {at: 1m, do: api-fault, client: autoscaler, resource: machinedeployments, verb: write, mode: reject, for: 2m}
  - {at: 2m30s, do: scale, workload: shop, replicas: 1}
  - {at: 5m, do: scale, workload: batch, replicas: 0}

cases:
  # Both machines end up marked, and which of them MCM takes is a tie.
  - name: the fault
    seeds: 20
    expect: {violations: [wrong-node-removed], allow: [double-scale-down], share: 0.25}
  - name: name and count in one write
    seeds: 20
    set: {autoscaler.version: 1.30.2, mcm.version: 0.56.1}
    expect: &right-one
      final: {nodeGroups.workers.readyNodes: 1}
      metrics: {evictions: "== 0"}
  - name: the ledger
    policy: intent-ledger
    seeds: 20
    expect: *right-one
