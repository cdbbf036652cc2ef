# https://github.com/gardener/autoscaler/issues/330
# There is no recording of this scenario.
#
# During a rolling update of a MachineDeployment, Gardener's autoscaler refuses to lower its target, even for
# machines that failed to launch for lack of capacity. Those machines still count as upcoming, so no other
# group is tried.
version: 1
name: roll-guard
description: During a rollout, the autoscaler cannot remove failed machines, so it tries no other zone.
duration: 15m
defaults: gardener

autoscaler:
  version: 1.30.1
  flags: {expander: priority, balance-similar-node-groups: false}
mcm: {version: 0.55.1}

nodeGroups:
  - {name: z1, zone: a, min: 1, max: 10, size: 2, priority: 20, node: {cpu: 2, memory: 8Gi}}
  - {name: z2, zone: b, min: 0, max: 10, size: 0, priority: 10, node: {cpu: 2, memory: 8Gi}}

workloads:
  - {name: web, replicas: 2, requests: {cpu: 1500m, memory: 1Gi}}

events:
  - {at: 1s, do: cloud-fault, nodeGroup: z1, mode: out-of-capacity}
  - {at: 1m, do: scale, workload: web, replicas: 4}
  - {at: 10s, do: rollout, nodeGroup: z1}

cases:
  - name: the problem
    seeds: 5
    expect:
      final: {nodeGroups.z2.target: 0, workloads.web.pendingPods: 2}
  - name: without the rollout the other zone is tried at once
    seeds: 5
    set: {events.2: {at: 10s, do: scale, workload: web, replicas: 2}}
    expect: &falls-back
      final: {nodeGroups.z2.target: 2, workloads.web.readyPods: 4}
  - name: release 1.36 counts no upcoming nodes in a group in back-off
    seeds: 5
    set: {autoscaler.version: 1.36.1, mcm.version: 0.62.1}
    expect: *falls-back
