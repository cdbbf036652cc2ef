# https://github.com/kubernetes/kubernetes/issues/66385
# There is no recording of this scenario; gitops-reset shows the same mechanism.
#
# The manifest says `replicas: 1`, and every apply writes that. It looks as if the HPA goes below its minimum.
# But no check is violated, because the HPA only corrects what someone else wrote.
version: 1
name: deploy-overwrites-hpa
description: Each apply of a manifest with `replicas` scales the workload below the HPA's minimum.
duration: 20m

workloads:
  - name: web
    replicas: 5
    requests: {cpu: 500m, memory: 256Mi}
    readyTime: 20s
    hpa:
      minReplicas: 5
      maxReplicas: 20
      metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]
    load:
      cpu: [[0s, 1]]

events:
  - {at: 2m, every: 10m, do: scale, workload: web, replicas: 1}

cases:
  - name: the problem
    seeds: 5
    expect:
      values: {workloads.web.readyPods: [5, 1, 5]}
      metrics: {overloadSeconds: "> 30s"}
  - name: a manifest without replicas only rolls the pods
    seeds: 5
    set: {events.0: {at: 2m, every: 10m, do: rollout, workload: web, maxUnavailable: 0}}
    expect:
      always: {workloads.web.readyPods: ">= 5"}
