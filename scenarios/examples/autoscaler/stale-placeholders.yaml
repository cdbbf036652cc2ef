# https://github.com/kubernetes/autoscaler/issues/5829
# There is no recording of this scenario.
#
# The capacity shortage ends after the AWS provider last read the ASG, but before it deletes the placeholders.
# So it sets the desired capacity below the number of instances that now exist, and AWS terminates the oldest
# ones without a drain.
#
# The fix reads the ASG again first. The race is then still possible during one round trip, as reported in
# https://github.com/kubernetes/autoscaler/issues/10147.
version: 1
name: stale-placeholders
description: Placeholders are removed after their instances have launched, and AWS terminates busy nodes.
duration: 10m

autoscaler:
  version: 1.30.0
  firstLoop: 10s
  flags: {max-node-provision-time: 5m30s}

nodeGroups:
  - name: workers
    provider: aws-asg
    min: 0
    max: 10
    size: 2
    node: {cpu: 2, memory: 8Gi}
    asg: {terminationPolicy: OldestInstance}

workloads:
  - {name: web, replicas: 2, requests: {cpu: 1500m, memory: 1Gi}}

events:
  - {at: 0s, do: cloud-fault, nodeGroup: workers, mode: silent-shortage, for: 6m15s}
  - {at: 15s, do: scale, workload: web, replicas: 5}

cases:
  - name: the problem
    seeds: 5
    expect:
      violations: [wrong-node-removed]
      values: {nodeGroups.workers.target: [2, 5, 2], workloads.web.readyPods: [2, 0]}
  - name: release 1.30.2 reads the group again
    seeds: 5
    set: {autoscaler.version: 1.30.2}
    expect:
      final: {workloads.web.readyPods: 5}
      metrics: {machinesDeleted: "== 0"}
