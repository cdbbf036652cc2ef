# One pod for each shard. Each prints its result, which gather.sh reads from the pod's log.
apiVersion: batch/v1
kind: Job
metadata:
  name: scalerace
spec:
  completionMode: Indexed
  completions: 4 # the N of --shard below
  parallelism: 4
  backoffLimit: 8
  # A shard that lost its node is run again. Bad input would only fail again.
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget, status: "True"}]
      - action: FailJob
        onExitCodes: {operator: In, values: [2, 3]}
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      containers:
        - name: shard
          image: scalerace # yours, with scalerace on its PATH
          command: [scalerace]
          # --jobs matches the CPU request: by default it would be the cores of the whole node.
          args: [explore, web.yaml, --runs, "400", --jobs, "2", --shard, "$(JOB_COMPLETION_INDEX)/4"]
          workingDir: /scenarios
          volumeMounts: [{name: scenarios, mountPath: /scenarios, readOnly: true}]
          resources:
            requests: {cpu: "2", memory: 512Mi}
          securityContext:
            runAsNonRoot: true
            runAsUser: 65534
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
      volumes: [{name: scenarios, configMap: {name: scalerace-scenarios}}]
