# Found by `scalerace explore` in a generated cluster, under intent-ledger: run 229651 of seed 1.
# `scalerace run` replays this file, and `scalerace test` checks its case.
#
# The run ended with 4 nodes; under stock, 1 served all pods.
#
version: 1
description: keeps-idle-nodes with no added fault.
duration: 1h10m
# The faults are timed to this seed, which sets the controllers' phases.
seed: 900549
policy: intent-ledger
autoscaler: {version: 1.33.4, flags: {scale-down-unneeded-time: 3m}}
mcm: {version: 0.61.3}
nodeGroups:
  - {name: g0, max: 4, size: 2, node: {cpu: 6, memory: 24Gi}, bootTime: {min: 10s, max: 21s}}
workloads:
  - {name: w0, replicas: 2, topologySpreadConstraints: [{topologyKey: kubernetes.io/hostname}]}
events:
  - {at: 11m, do: scale, workload: w0, replicas: 1}
  - {at: 18m40s, do: scale, workload: w0, replicas: 4}
# This case fails until the policy is fixed.
cases:
  - {name: no keeps-idle-nodes, policy: intent-ledger, expect: {final: {nodeGroups.g0.target: "< 4"}}}
