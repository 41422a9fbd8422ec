apiVersion: apps/v1
kind: Deployment
metadata:
  name: rbass-mlflow
spec:
  selector:
    matchLabels: {app: rbass-mlflow}
  template:
    metadata:
      labels: {app: rbass-mlflow, sidecar.istio.io/inject: "false"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 1000
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: mlflow
          image: mlflow
          command: [mlflow, server]
          args:
            - --host=0.0.0.0
            - --port=5000
            - --workers=2
            - --backend-store-uri=postgresql+psycopg2://mlflow@rbass-postgres:5432/mlflow
            # MLflow answers 403 to any other Host header. The last two are for port-forwarding.
            - --allowed-hosts=rbass-mlflow:5000,localhost:*,127.0.0.1:*
          envFrom:
            - configMapRef: {name: rbass}
            - secretRef: {name: rbass-s3, optional: true}
          env:
            # libpq reads this, which keeps the password out of the URI and so out of logs.
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef: {name: rbass-postgres, key: password}
            - {name: MLFLOW_SERVER_ENABLE_JOB_EXECUTION, value: "false"}
          readinessProbe:
            httpGet: {path: /health, port: 5000}
          resources:
            requests: {cpu: 500m, memory: 2Gi}
            limits: {memory: 4Gi}
          volumeMounts:
            - {name: scratch, mountPath: /scratch}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
      volumes:
        - {name: scratch, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: rbass-mlflow
spec:
  selector: {app: rbass-mlflow}
  ports:
    - {name: http, port: 5000}
