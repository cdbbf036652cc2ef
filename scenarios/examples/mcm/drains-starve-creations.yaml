# https://github.com/gardener/machine-controller-manager/issues/943. No recording backs this scenario.
#
# A pool is replaced by another. Each drain holds one of the machine controller's 50 workers while it waits
# for a disruption budget, which waits for new nodes, which wait for a worker. The report does not say what
# its drains waited for; that part is inferred.
version: 1
name: drains-starve-creations
description: Blocked drains hold every worker, so the machines that would unblock them are never made.
duration: 20m

autoscaler: {version: 1.30.1}
mcm: {version: 0.55.1}

nodeGroups:
  - {name: old, autoscaled: false, max: 60, size: 60, node: {cpu: 2, memory: 8Gi}}
  - {name: new, autoscaled: false, max: 60, size: 0, node: {cpu: 2, memory: 8Gi}}

workloads:
  - {name: web, replicas: 60, requests: {cpu: 1500m, memory: 1Gi}, pdb: {maxUnavailable: 5}}

events:
  - {at: 10s, do: resize, nodeGroup: old, size: 0}
  - {at: 1m, do: resize, nodeGroup: new, size: 60}

cases:
  - name: the fault
    seeds: 2
    expect:
      final: {nodeGroups.new.readyNodes: 0, workloads.web.pendingPods: 5}
  - name: MCM 0.58 gives deletions a queue of their own
    seeds: 2
    set: {mcm.version: 0.58.0}
    expect: &replaced
      final: {nodeGroups.new.readyNodes: 60, nodeGroups.old.readyNodes: 0, workloads.web.readyPods: 60}
  - name: more workers than drains
    seeds: 2
    set: {mcm.machineControllerFlags.concurrent-syncs: 100}
    expect: *replaced
