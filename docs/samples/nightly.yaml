start: 2026-01-05T01:00:00Z
duration: 2h
nodeGroups: [{name: batch, min: 0, max: 5, node: {cpu: 4, memory: 16Gi}}]
workloads:
  - name: report
    kind: CronJob
    schedule: "30 2 * * *"
    timeZone: Europe/Berlin
    parallelism: 2
    completions: 4
    runTime: 10m
    requests: {cpu: 3}
