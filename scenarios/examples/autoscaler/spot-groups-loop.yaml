# https://github.com/kubernetes/autoscaler/issues/4958
# There is no recording of this scenario.
#
# A scale-up of each spot group fails only after max-node-provision-time. By the time that the second group
# has failed, the first group's back-off is over, and it is preferred again.
#
# As the incident is described, on-demand is never tried. In the model it is tried in the end: the back-offs
# double until they last longer than trying all three spot groups.
version: 1
name: spot-groups-loop
description: Three spot groups fail in turn, and on-demand is not tried for over half an hour.
duration: 30m

autoscaler:
  version: 1.23.0
  flags: {expander: priority, max-node-provision-time: 5m}

nodeGroups:
  - {name: spot, copies: 3, provider: aws-asg, min: 0, max: 10, priority: 50, node: {cpu: 2, memory: 8Gi}}
  - {name: on-demand, provider: aws-asg, min: 1, max: 10, priority: 40, node: {cpu: 2, memory: 8Gi}}

workloads:
  - {name: web, replicas: 1, requests: {cpu: 1500m, memory: 1Gi}}

events:
  - {at: 0s, do: cloud-fault, nodeGroup: spot-1, mode: out-of-capacity}
  - {at: 0s, do: cloud-fault, nodeGroup: spot-2, mode: out-of-capacity}
  - {at: 0s, do: cloud-fault, nodeGroup: spot-3, mode: out-of-capacity}
  - {at: 30s, do: scale, workload: web, replicas: 3}

cases:
  - name: the problem
    seeds: 5
    expect:
      final: {nodeGroups.on-demand.target: 1, workloads.web.pendingPods: 2}
  - name: release 1.24 reads the ASG's failed activities, and gives up early
    seeds: 5
    set: {autoscaler.version: 1.24.0}
    expect:
      final: {nodeGroups.on-demand.target: 3, workloads.web.readyPods: 3}
      metrics: {pendingP99: "< 7m"}
