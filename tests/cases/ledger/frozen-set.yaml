# A resize leaves four machines that a budget keeps from draining. They would freeze the MachineSet.
duration: 15m
nodeGroups:
  - {name: a, max: 4, size: 4, node: {cpu: 4, memory: 16Gi}}
workloads:
  - {name: db, replicas: 4, requests: {cpu: 3}, pdb: {maxUnavailable: 0}}
  - {name: web, replicas: 0, requests: {cpu: 3}}
events:
  - {at: 1m, do: resize, nodeGroup: a, size: 0}
  - {at: 5m, do: scale, workload: web, replicas: 1}
cases:
  - name: a recorded scale-up gets its machine
    policy: intent-ledger
    seeds: 10
    expect: {final: {workloads.web.readyPods: 1, nodeGroups.a.target: 1}}
