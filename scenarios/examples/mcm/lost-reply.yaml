# https://github.com/gardener/autoscaler/issues/342, with a cause that needs no slow MCM.
#
# The write that lowers the target is committed, but its reply is lost. Five seconds later the autoscaler
# retries: it reads the target and subtracts again. Gardener's fix saves the machines' names in that write,
# but a fast MCM has removed them before the retry.
#
# The recordings 2024-lost-reply and 2025-lost-reply show this before and after the fix.
version: 1
name: lost-reply
description: One lost API reply causes a double scale-down, even with Gardener's fix.
duration: 3m
defaults: gardener

autoscaler: {version: 1.30.2, firstLoop: 10s}
mcm: {version: 0.56.1}

nodeGroups:
  - {name: z3, min: 1, max: 10, size: 3, node: {cpu: 2, memory: 8Gi}, deleteTime: 10s}

workloads:
  - {name: web, replicas: 3, requests: {cpu: 1500m, memory: 1Gi}}

events:
  - {at: 1s, do: cloud-fault, nodeGroup: z3, mode: out-of-capacity}
  - {at: 15s, do: scale, workload: web, replicas: 6}
  - {at: 27s, do: api-fault, client: autoscaler, resource: machinedeployments, verb: write, mode: lost-reply, count: 1}

cases:
  - name: before Gardener's fix
    policy: naive
    seeds: 10
    expect: &twice
      violations: [double-scale-down, wrong-node-removed, below-min-size]
      values: {nodeGroups.z3.target: [6, 3, 0]}
  - name: after Gardener's fix
    seeds: 10
    expect: *twice
  - name: intent-ledger keeps each name until its machine is gone
    policy: intent-ledger
    seeds: 10
    expect: &stops-at-3
      final: {nodeGroups.z3.target: 3}
      metrics: {evictions: "== 0"}
  - name: a rejected write does no harm
    policy: naive
    seeds: 10
    set: {events.2.mode: reject}
    expect: *stops-at-3
