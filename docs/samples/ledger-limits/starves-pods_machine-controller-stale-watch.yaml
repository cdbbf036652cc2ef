# Found by `scalerace explore` in a generated cluster, under intent-ledger: run 231384 of seed 1.
# `scalerace run` replays this file, and `scalerace test` checks its case.
#
# A pod waited for 14m though a group could grow for it; under stock the longest wait was under 2m.
#
# pending-too-long at 28m: pod w0-p4 had no node for 6m, though it fits g1, whose target is 0 of at most 1
#         0s  mcm had the target of g1 at 0
#        21m  scenario the machine controller's caches stopped advancing for 1m
#        21m  cluster created pod w0-p4
#     21m14s  autoscaler expected the pending pods of w0 to fit existing or upcoming nodes
#
version: 1
description: starves-pods with machine-controller stale-watch.
duration: 1h10m
# The faults are timed to this seed, which sets the controllers' phases.
seed: 650567
policy: intent-ledger
autoscaler: {version: 1.26.0, flags: {expander: [least-waste]}}
mcm: {version: 0.50.0}
nodeGroups:
  - {name: g0, max: 2, node: {cpu: 6, memory: 24Gi}, maxUnavailable: 1}
  - {name: g1, max: 1, node: {cpu: 7, memory: 28Gi}}
workloads:
  - name: w0
    replicas: 2
    requests: {cpu: 1200m}
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname}]
    pdb: {maxUnavailable: 0}
events:
  - {at: 21m, do: resize, nodeGroup: g0, size: 0}
  - {at: 21m50s, do: rollout, nodeGroup: g0}
  - {at: 21m, do: scale, workload: w0, replicas: 4}
  # From here on, the faults that are needed to cause it.
  - {at: 21m, do: stale-watch, client: machine-controller, for: 1m}
checks: {pending-too-long: {after: 6m}}
# This case fails until the policy is fixed.
cases:
  - {name: no starves-pods, policy: intent-ledger, expect: {allow: [overprovisioning]}}
