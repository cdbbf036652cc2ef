# Names that look like markup, clock times, many subjects and many events, so that labels compete for room.
name: "</title></script><img src=x onerror=console.error(1)>"
start: 2024-12-14T21:39:07Z
duration: 8m
policy: naive
autoscaler:
  version: 1.19.0
  flags: {scale-down-unneeded-time: 30s, scale-down-delay-after-add: 30s}
mcm: {version: 0.39.0}
nodeGroups:
  - {name: "a']]><img src=x>", max: 20, size: 6, node: {cpu: 2, memory: 8Gi}, bootTime: 20s}
  - {name: idle, copies: 5, max: 1, size: 1, autoscaled: false, node: {cpu: 100m, memory: 1Gi}}
workloads:
  - {name: '</svg>"WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW', replicas: 6, requests: {cpu: 1500m}}
  - name: web
    copies: 6
    replicas: 1
    requests: {cpu: 10m}
    hpa: {minReplicas: 1, maxReplicas: 4}
    load: {cpu: [[0s, 5m], [200s, 30m]]}
events:
  - {at: 15s, do: scale, workload: '</svg>"WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW', replicas: 3}
  - {at: 20s, do: api-fault, client: autoscaler, mode: lost-reply, resource: machinedeployments, count: 1}
  - {at: 25s, do: hang, component: mcm, for: 60s}
  - {at: 100s, every: 20s, do: metrics-outage, workload: web-1, for: 5s}
observed:
  series:
    "nodeGroups.a']]><img src=x>.target": [[0s, 6], [53s, 3], [63s, 0]]
