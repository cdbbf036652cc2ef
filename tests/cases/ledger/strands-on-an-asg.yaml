# Under intent-ledger on an ASG, lost replies leave a node cordoned for good.
duration: 40m
autoscaler: {flags: {scale-down-unneeded-time: 2m}}
nodeGroups:
- {name: a, provider: aws-asg, min: 2, max: 6, size: 3, node: {cpu: 4, memory: 16Gi}}
events:
- {at: 26s, do: api-fault, client: autoscaler, for: 188s, mode: lost-reply}
cases:
- {name: on MCM, policy: intent-ledger, set: {nodeGroups.a.provider: mcm}, seeds: 10, expect: {violations: []}}
- {name: on an ASG, policy: intent-ledger, seeds: 10, expect: {violations: []}}
- {name: with no restart to clean up, policy: intent-ledger, set: {autoscaler.flags.leader-elect: false}, seeds: 10}
- {name: stock does strand it, set: {autoscaler.flags.leader-elect: false}, seeds: 10, expect: {violations: [stranded-node], allow: [idle-node], share: 0.5}}
