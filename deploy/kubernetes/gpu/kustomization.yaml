resources: [../server]
patches:
  - patch: |-
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: farlight}
      spec:
        template:
          spec:
            tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
            containers:
              - name: farlight
                env: [{name: FARLIGHT_REQUIRE_GPU, value: "true"}]
                resources: {limits: {nvidia.com/gpu: 1}}
