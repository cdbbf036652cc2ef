workloads:
  - name: web
    replicas: 3
    requests: {cpu: 500m}
    startTime: 20s
    hpa: {minReplicas: 2, maxReplicas: 20}
    load:
      cpu: {file: cpu.csv, select: web}
