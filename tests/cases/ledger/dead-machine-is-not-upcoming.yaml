# MCM 0.56 replaces a machine only 10 minutes after its Node has gone.
duration: 8m
autoscaler: {version: 1.30.2}
mcm: {version: 0.56.1}
nodeGroups:
  - {name: a, max: 3, size: 1, node: {cpu: 4, memory: 16Gi}}
workloads:
  - {name: web, replicas: 1, requests: {cpu: 3}}
events:
  - {at: 1m, do: lose-node, nodeGroup: a}
cases:
  - {name: stock waits for it, seeds: 5, expect: {final: {workloads.web.pendingPods: 1}}}
  - {name: the ledger does not, policy: intent-ledger, seeds: 5, expect: {final: {workloads.web.readyPods: 1}}}
