# A healthy cluster to copy and change:  scalerace examples starter > mine.yaml
# `scalerace show mine.yaml` prints it with every default filled in.
version: 1
name: starter
description: A healthy, commented scenario to copy. A workload scales up and down, and the nodes follow.
duration: 45m

autoscaler:
  # version: 1.30.1             # selects the behaviour and flag defaults; the newest if omitted
  flags:                        # the real flag names
    scale-down-unneeded-time: 5m
    scale-down-delay-after-add: 5m

nodeGroups:
  - name: workers
    provider: mcm               # or aws-asg
    min: 2
    max: 10
    size: 2                     # Ready nodes at time 0
    node: {cpu: 4, memory: 16Gi}        # allocatable
    bootTime: {min: 60s, max: 2m}       # random for each machine
    pricePerHour: 0.192

workloads:
  - name: web
    replicas: 6
    requests: {cpu: 1, memory: 2Gi}
    pdb: {maxUnavailable: 25%}

events:
  - {at: 2m, do: scale, workload: web, replicas: 24}
  - {at: 15m, do: scale, workload: web, replicas: 6}
  # A fault is an event too. Try:
  # - {at: 19m, do: hang, component: mcm, for: 12m}

# `scalerace test mine.yaml` runs these. A violation that is not expected fails the case.
cases:
  - name: grows and shrinks again
    seeds: 10
    expect:
      values: {nodeGroups.workers.target: [2, 6, 2]}
      final: {workloads.web.readyPods: 6}
      metrics: {pendingP99: "< 3m"}
