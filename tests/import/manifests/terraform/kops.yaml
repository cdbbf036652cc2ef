apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata: {name: shop.example.com}
spec:
  kubernetesVersion: 1.31.4
  subnets: [{name: one, zone: eu-west-1a}, {name: two, zone: eu-west-1b}]
  kubelet: {kubeReserved: {cpu: 200m}, evictionHard: "memory.available<500Mi,nodefs.available<10%"}
  clusterAutoscaler: {enabled: true, expander: priority, scaleDownUnneededTime: 5m0s}
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata: {name: control-plane, labels: {kops.k8s.io/cluster: shop.example.com}}
spec: {role: Master, machineType: t3.medium, minSize: 1, maxSize: 1, subnets: [one]}
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata: {name: fixed, labels: {kops.k8s.io/cluster: shop.example.com}}
spec: {role: Node, machineType: m5.large, autoscale: false, subnets: [one]}
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata: {name: spot, labels: {kops.k8s.io/cluster: shop.example.com}}
spec:
  role: Node
  minSize: 0
  maxSize: 10
  autoscalePriority: 50
  machineType: m5.large
  mixedInstancesPolicy: {instances: [m5.xlarge, m6i.xlarge], onDemandBase: 1, onDemandAboveBase: 0}
  subnets: [one, two]
  nodeLabels: {team: batch}
  taints: ["batch=yes:NoSchedule", "spot:PreferNoSchedule"]
