# https://github.com/gardener/machine-controller-manager/issues/943
# There is no recording of this scenario.
#
# One worker pool replaces another. Each drain occupies one of the machine controller's 50 workers while it
# waits for a PodDisruptionBudget. The budget needs new nodes, and creating those needs a free worker.
#
# The public report does not say what its drains waited for, so that part is inferred.
version: 1
name: drains-starve-creations
description: Blocked drains occupy all MCM workers, so the machines that would unblock them are never created.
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
  - name: the problem
    seeds: 2
    expect:
      final: {nodeGroups.new.readyNodes: 0, workloads.web.pendingPods: 5}
  - name: MCM 0.58 gives deletions a queue of their own
    seeds: 2
    set: {mcm.version: 0.58.0}
    expect: &replaced
      final: {nodeGroups.new.readyNodes: 60, nodeGroups.old.readyNodes: 0, workloads.web.readyPods: 60}
  - name: more workers than drains avoids it
    seeds: 2
    set: {mcm.machineControllerFlags.concurrent-syncs: 100}
    expect: *replaced
