# Autoscaler 1.36 waits only for the scale-ups that it remembers.
duration: 10m
autoscaler: {version: 1.36.1}
nodeGroups:
  - {name: a, max: 9, size: 1, bootTime: 3m, node: {cpu: 4, memory: 16Gi}}
workloads:
  - {name: web, replicas: 1, requests: {cpu: 3}}
events:
  - {at: 1m, do: scale, workload: web, replicas: 3}
  - {at: 2m, do: restart, component: autoscaler}
cases:
  - {name: stock scales up twice, seeds: 10, expect: {violations: [overprovisioning]}}
  - {name: the ledger on MCM, policy: intent-ledger, seeds: 10, expect: {always: {nodeGroups.a.target: "<= 3"}}}
  - name: the ledger on an ASG
    policy: intent-ledger
    set: {nodeGroups.a.provider: aws-asg}
    seeds: 10
    expect: {always: {nodeGroups.a.target: "<= 3"}}
