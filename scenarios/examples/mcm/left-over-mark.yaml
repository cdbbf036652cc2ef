# https://github.com/gardener/autoscaler/issues/328
# There is no recording of this scenario.
#
# Removing a node took two writes: mark its Machine for deletion, then lower the target. Here the second write
# keeps failing, and the mark stays. The node gets a pod again. At the next scale-down, MCM can delete this
# machine instead of the one that the autoscaler chose.
version: 1
name: left-over-mark
description: A failed scale-down leaves a machine marked for deletion, so a later one removes the wrong machine.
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
  # Both machines end up marked, so MCM may delete either one.
  - name: the problem
    seeds: 20
    expect: {violations: [wrong-node-removed], allow: [double-scale-down], share: 0.25}
  - name: Gardener's fix removes the right machine
    seeds: 20
    set: {autoscaler.version: 1.30.2, mcm.version: 0.56.1}
    expect: &right-one
      final: {nodeGroups.workers.readyNodes: 1}
      metrics: {evictions: "== 0"}
  - name: intent-ledger removes the right machine
    policy: intent-ledger
    seeds: 20
    expect: *right-one
