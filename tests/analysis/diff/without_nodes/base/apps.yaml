apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: 'web:1', resources: {requests: {cpu: 250m, memory: 256Mi}}, readinessProbe: {initialDelaySeconds: 10}}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 3
  maxReplicas: 15
  metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  minAvailable: 2
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: mail}
spec:
  selector: {matchLabels: {app: mail}}
  template:
    metadata: {labels: {app: mail}}
    spec:
      containers: [{name: mail, image: 'mail:1', resources: {requests: {cpu: 100m, memory: 128Mi}}, readinessProbe: {initialDelaySeconds: 10}}]
      nodeSelector: {team: mail}
      tolerations: [{key: mail, operator: Exists}]
  replicas: 2
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cache}
spec:
  selector: {matchLabels: {app: cache}}
  template:
    metadata: {labels: {app: cache}}
    spec:
      containers: [{name: cache, image: 'cache:1', resources: {requests: {cpu: 100m, memory: 1Gi}}, readinessProbe: {initialDelaySeconds: 10}}]
  replicas: 1
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: pg}
spec:
  selector: {matchLabels: {app: pg}}
  template:
    metadata: {labels: {app: pg}}
    spec:
      containers: [{name: pg, image: 'pg:1', resources: {requests: {cpu: '1', memory: 4Gi}}, readinessProbe: {initialDelaySeconds: 10}}]
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: pg}}}]
      topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: pg}}}]
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], storageClassName: ssd, resources: {requests: {storage: 50Gi}}}}]
  replicas: 3
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: pg}
spec:
  selector: {matchLabels: {app: pg}}
  maxUnavailable: 1
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: logs}
spec:
  selector: {matchLabels: {app: logs}}
  template:
    metadata: {labels: {app: logs}}
    spec:
      containers: [{name: logs, image: 'logs:1', resources: {requests: {cpu: 50m, memory: 64Mi}}, readinessProbe: {initialDelaySeconds: 10}}]
      tolerations: [{operator: Exists}]
