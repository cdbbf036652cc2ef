apiVersion: machine.sapcloud.io/v1alpha1
kind: MachineClass
metadata: {name: small, namespace: default}
provider: AWS
providerSpec: {machineType: t2.large, region: eu-west-1, spotPrice: ""}
