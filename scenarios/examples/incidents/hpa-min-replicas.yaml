# https://github.com/kubernetes/kubernetes/pull/48997
#
# With no load the recommendation is 0, which release 1.7.0 turned into 1 before it looked at minReplicas.
# The next sync restores the minimum, and five minutes later it all happens again. No recording backs this
# release; the count and the spacing of the writes are those of the report.
version: 1
name: hpa-min-replicas
description: With no load, an HPA with a minimum of 15 writes 1, then 15, every six minutes.
duration: 2h

hpa: {version: 1.7.0}

workloads:
  - name: web
    replicas: 15
    requests: {cpu: 500m, memory: 256Mi}
    hpa:
      minReplicas: 15
      maxReplicas: 60
      metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 25}}}]
    load:
      cpu: [[0s, 0m]]

cases:
  - name: the bug
    policy: naive
    seeds: 5
    expect:
      violations: [below-min-replicas, flapping]
      values: {workloads.web.replicas: [15, 1, 15, 1, 15]}
      metrics: {podsCreated: ">= 280"}   # 14 pods, at least 20 times
  - name: the cure
    policy: clamp-to-min
    seeds: 5
    expect: &steady
      always: {workloads.web.replicas: 15}
  - name: release 1.7.2
    seeds: 5
    set: {hpa.version: 1.7.2}
    expect: *steady
  - name: a load of one per cent is enough
    policy: naive
    seeds: 5
    set: {workloads.web.load.cpu: [[0s, 150m]]}
    expect: *steady
