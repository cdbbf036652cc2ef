apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: cluster-autoscaler
  annotations:
    owner: "{{ .Team }}"
spec:
  template:
    spec:
      containers:
      - name: cluster-autoscaler
        command:
          - ./cluster-autoscaler
          {{ $limit := 40 }}
          - --max-nodes-total={{ $limit }}
