apiVersion: v1
kind: Service
metadata: {name: farlight}
spec:
  selector: {app: farlight}
  # A session lives on one pod.
  sessionAffinity: ClientIP
  ports:
    - {name: grpc, port: 50051}
    - {name: http, port: 8000}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: farlight}
spec:
  replicas: 1
  selector: {matchLabels: {app: farlight}}
  template:
    metadata:
      labels: {app: farlight}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8000"}
    spec:
      automountServiceAccountToken: false
      # Those of a service named farlight would be taken for the program's flags.
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, fsGroup: 1000, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: farlight
          image: farlight
          args:
            - serve
            - --grpc=0.0.0.0:50051
            - --http=0.0.0.0:8000
            - --allow-host=farlight
            - --token-file=/etc/farlight/token
            - --max-disk=16GiB
            - --log-format=json
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: http, containerPort: 8000}
          startupProbe: {httpGet: {path: /readyz, port: http}, periodSeconds: 1, failureThreshold: 60}
          readinessProbe: {httpGet: {path: /readyz, port: http}, periodSeconds: 5}
          livenessProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 20, timeoutSeconds: 10}
          resources:
            requests: {cpu: 2, memory: 4Gi}
            limits: {cpu: 2, memory: 4Gi}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          volumeMounts:
            - {name: cache, mountPath: /home/farlight/.cache}
            - {name: token, mountPath: /etc/farlight, readOnly: true}
      volumes:
        - {name: cache, emptyDir: {sizeLimit: 20Gi}}
        - {name: token, secret: {secretName: farlight}}
