apiVersion: machine.sapcloud.io/v1alpha1
kind: MachineDeployment
metadata: {name: workers}
spec:
  replicas: 3
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  template:
    spec:
      class: {kind: MachineClass, name: small, namespace: default}
