# It needs a claim named farlight-work, which many pods can write to, with the job's files on it.
resources: [job.yaml]
replacements:
  - source: {kind: Job, fieldPath: spec.completions}
    targets:
      - select: {kind: Job}
        fieldPaths: [spec.template.spec.containers.0.args.1]
        options: {delimiter: /, index: 1}
