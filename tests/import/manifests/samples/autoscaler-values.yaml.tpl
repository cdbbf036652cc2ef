autoDiscovery:
  clusterName: ${name}
cloudProvider: aws
extraArgs:
  scale-down-utilization-threshold: 0.2
rbac:
  serviceAccount:
    annotations:
      eks.amazonaws.com/role-arn: "${role}"
