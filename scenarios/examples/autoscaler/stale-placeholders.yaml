# https://github.com/kubernetes/autoscaler/issues/5829. No recording backs this scenario.
#
# The shortage ends between the provider's last look at the ASG and the removal of its placeholders. The
# desired capacity falls below the instances that now exist, and AWS terminates the oldest, undrained.
# The fix reads the ASG again first. That leaves a window of one round trip, which
# https://github.com/kubernetes/autoscaler/issues/10147 reports.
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
  - name: the fault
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
