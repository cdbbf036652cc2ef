apiVersion: apps/v1
kind: Deployment
metadata: {name: search}
spec:
  template:
    spec:
      containers:
      - {name: search, resources: {requests: {cpu: 200m, memory: 96Mi}, limits: {cpu: 1, memory: 1Gi}}}
      volumes: [{name: index, emptyDir: {}}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: search}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: search}
  maxReplicas: 4
  metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 95}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: edge-a}
spec: {replicas: 2, template: {spec: {containers: [{name: edge, resources: {requests: {cpu: 50m}}}]}}}
---
apiVersion: balancer.x-k8s.io/v1alpha1
kind: Balancer
metadata: {name: edge}
spec:
  targets: [{name: a, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: edge-a}}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: edge}
spec:
  scaleTargetRef: {apiVersion: balancer.x-k8s.io/v1alpha1, kind: Balancer, name: edge}
  maxReplicas: 6
