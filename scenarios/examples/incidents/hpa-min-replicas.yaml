# https://github.com/kubernetes/kubernetes/pull/48997
#
# With no load, the HPA calculates 0 replicas. Release 1.7.0 changed that to 1 and did not apply minReplicas.
# The next sync restores the minimum, and five minutes later it all happens again.
#
# There is no recording of this release. The number of writes and the time between them match the public
# report.
version: 1
name: hpa-min-replicas
description: With no load, an HPA with minReplicas 15 scales to 1 and back to 15 every six minutes.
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
  - name: clamp-to-min stays at 15
    policy: clamp-to-min
    seeds: 5
    expect: &steady
      always: {workloads.web.replicas: 15}
  - name: release 1.7.2 stays at 15
    seeds: 5
    set: {hpa.version: 1.7.2}
    expect: *steady
  - name: a very small load avoids the bug
    policy: naive
    seeds: 5
    set: {workloads.web.load.cpu: [[0s, 150m]]}
    expect: *steady
