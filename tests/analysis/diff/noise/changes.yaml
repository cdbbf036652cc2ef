# As in ../eks/changes.yaml. Model-labelled.
pass:
  a millicore less, so that pods land elsewhere: {Deployment/app1/spec.template.spec.containers.0.resources.requests.cpu: 249m}
