apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: cluster-autoscaler, namespace: kube-system}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app: cluster-autoscaler}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: cluster-autoscaler-priority-expander, namespace: kube-system}
data:
  priorities: |-
    0: [pool.demo.example]
    100: [pool-spot.demo.example]
    50: [pool-spare.demo.example]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cluster-autoscaler, namespace: kube-system}
spec:
  replicas: 1
  template:
    metadata: {labels: {app: cluster-autoscaler}}
    spec:
      containers:
      - name: cluster-autoscaler
        image: registry.k8s.io/autoscaling/cluster-autoscaler:v1.32.7
        command:
        - ./cluster-autoscaler
        - --cloud-provider=aws
        - --expander=priority
        - --cordon-node-before-terminating=true
        - --nodes=1:4:pool.demo.example
        - --nodes=0:4:pool-spot.demo.example
        - --nodes=0:4:pool-spare.demo.example
