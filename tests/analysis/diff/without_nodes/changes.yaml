# As in ../eks/changes.yaml. Model-labelled.
stop:
  one replica: {Deployment/mail/spec.replicas: 1}
  a budget allows no eviction: {PodDisruptionBudget/pg/spec.maxUnavailable: 0}
  the HPA may go down to its budget: {HorizontalPodAutoscaler/web/spec.minReplicas: 2}
  the HPA cannot follow a spike: {HorizontalPodAutoscaler/web/spec.maxReplicas: 4}
  cores for millicores: {Deployment/web/spec.template.spec.containers.0.resources.requests.cpu: "250"}
  a rollout stops all pods first: {Deployment/mail/spec.strategy: {type: Recreate}}
pass:
  a second replica: {Deployment/cache/spec.replicas: 2}
  a much larger pod: {StatefulSet/pg/spec.template.spec.containers.0.resources.requests.memory: 32Gi}
  twice the replicas: {Deployment/mail/spec.replicas: 4}
  more cpu: {Deployment/web/spec.template.spec.containers.0.resources.requests.cpu: 500m}
  a selector for Linux: {Deployment/web/spec.template.spec.nodeSelector: {kubernetes.io/os: linux}}
  a selector is dropped: {Deployment/mail/spec.template.spec.nodeSelector: null}
  a toleration: {Deployment/web/spec.template.spec.tolerations: [{key: spot, operator: Exists}]}
  a GPU: {Deployment/cache/spec.template.spec.containers.0.resources.limits: {nvidia.com/gpu: 1}}
refuse:
  another selector: {Deployment/mail/spec.template.spec.nodeSelector.team: post}
  a toleration is lost: {Deployment/mail/spec.template.spec.tolerations: null}
