apiVersion: batch/v1
kind: Job
metadata: {name: farlight-farm}
spec:
  completionMode: Indexed
  completions: 16
  parallelism: 16
  backoffLimitPerIndex: 4
  podFailurePolicy:
    rules:
      # Bad input fails in the same way each time.
      - {action: FailJob, onExitCodes: {operator: In, values: [2]}}
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget}]}
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      # Those of a service named farlight would be taken for the program's flags.
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, fsGroup: 1000, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: farlight
          image: farlight
          args: [render, --shard=auto/COMPLETIONS, /work/farm.job.json, --out=/work/frames]
          resources:
            requests: {cpu: 2, memory: 4Gi}
            limits: {cpu: 2, memory: 4Gi}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          volumeMounts:
            - {name: cache, mountPath: /home/farlight/.cache}
            - {name: work, mountPath: /work}
      volumes:
        - {name: cache, emptyDir: {}}
        - {name: work, persistentVolumeClaim: {claimName: farlight-work}}
