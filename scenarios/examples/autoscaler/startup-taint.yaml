# https://github.com/kubernetes/autoscaler/issues/7268
# There is no recording of this scenario.
#
# A new node is Ready, so the autoscaler no longer counts it as upcoming. But the network agent's taint still
# keeps the pod off it, so the autoscaler adds another node.
version: 1
name: startup-taint
description: A node is Ready before it is usable, so one pod gets two nodes.
duration: 8m

autoscaler: {version: 1.30.7}

nodeGroups:
  - name: workers
    provider: aws-asg
    min: 1
    max: 8
    node:
      cpu: 2
      memory: 8Gi
      startupTaints: [{key: node.cilium.io/agent-not-ready, effect: NoSchedule}]
    startupTime: 40s

workloads:
  - {name: web, replicas: 1, requests: {cpu: 1500m, memory: 1Gi}}

events:
  - {at: 30s, do: scale, workload: web, replicas: 2}

cases:
  - name: the problem
    seeds: 5
    expect:
      final: {nodeGroups.workers.target: 3}
  - name: the startup-taint flag avoids it
    seeds: 5
    set: {autoscaler.flags.startup-taint: node.cilium.io/agent-not-ready}
    expect:
      final: {nodeGroups.workers.target: 2, workloads.web.readyPods: 2}
