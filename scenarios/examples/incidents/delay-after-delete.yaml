# https://github.com/kubernetes/autoscaler/issues/3568
#
# From release 1.15 the autoscaler deleted nodes in the background, and a scale-down returned "started"
# instead of "deleted". But scale-down-delay-after-delete still began only on "deleted", so it never began.
#
# The recordings 2021-delay-after-delete and 2021-delay-after-delete-fixed show the real autoscaler before and
# after the fix.
version: 1
name: delay-after-delete
description: The autoscaler deletes a node in every loop, although scale-down-delay-after-delete is 10 minutes.
duration: 45m

autoscaler:
  version: 1.19.0
  flags: {scale-down-delay-after-delete: 10m, max-empty-bulk-delete: 1}
mcm: {version: 0.39.0}

nodeGroups:
  - {name: workers, min: 0, max: 10, size: 4, node: {cpu: 2, memory: 8Gi}}

workloads:
  - {name: web, replicas: 4, requests: {cpu: 1500m, memory: 1Gi}}

events:
  - {at: 1m, do: scale, workload: web, replicas: 1}

cases:
  - name: the bug
    policy: naive
    seeds: 10
    expect:
      violations: [cooldown-ignored]
      final: {nodeGroups.workers.target: 1}
      metrics: {nodeHours: "< 1.4"}
  - name: cooldown-on-start waits between deletions
    policy: cooldown-on-start
    seeds: 10
    expect: &spaced
      values: {nodeGroups.workers.target: [4, 3, 2, 1]}
      metrics: {nodeHours: "> 1.8"}
  - name: release 1.19.1 waits between deletions
    seeds: 10
    set: {autoscaler.version: 1.19.1}
    expect: *spaced
  - name: deleting all nodes in one batch avoids the bug
    policy: naive
    seeds: 10
    set: {autoscaler.flags.max-empty-bulk-delete: 10}
    expect:
      final: {nodeGroups.workers.target: 1}
