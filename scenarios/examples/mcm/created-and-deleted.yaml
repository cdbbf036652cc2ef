# https://github.com/gardener/machine-controller-manager/issues/1068
# There is no recording of this scenario.
#
# From MCM 0.57.1, a MachineSet deletes a machine as soon as it is marked for deletion. If it sees the mark
# before its own replicas are lowered, it also creates a replacement, and then deletes that. Here the lower
# replicas arrive one second late.
version: 1
name: created-and-deleted
description: During a scale-down, MCM creates an unnecessary machine and deletes it at once.
duration: 4m

autoscaler:
  version: 1.32.0
  flags: {scale-down-unneeded-time: 30s}
mcm: {version: 0.60.0}

nodeGroups:
  - {name: workers, min: 1, max: 10, size: 4, node: {cpu: 2, memory: 8Gi}}

workloads:
  - {name: web, replicas: 4, requests: {cpu: 1500m, memory: 1Gi}}

events:
  - {at: 15s, do: scale, workload: web, replicas: 3}
  - {at: 15s, do: api-fault, client: mcm, resource: machinesets, verb: write, mode: delay, delay: 1s}

cases:
  - name: the problem
    seeds: 10
    expect:
      metrics: {machinesCreated: ">= 1"}
      final: {nodeGroups.workers.readyNodes: 3}
  - name: MCM 0.61.2 decides on the size first
    seeds: 10
    set: {mcm.version: 0.61.2}
    expect:
      metrics: {machinesCreated: "== 0"}
      final: {nodeGroups.workers.readyNodes: 3}
