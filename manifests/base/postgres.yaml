apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: rbass-postgres
spec:
  serviceName: rbass-postgres
  selector:
    matchLabels: {app: rbass-postgres}
  template:
    metadata:
      labels: {app: rbass-postgres, sidecar.istio.io/inject: "false"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: postgres
          image: docker.io/library/postgres:17-bookworm
          env:
            - {name: POSTGRES_USER, value: mlflow}
            - {name: POSTGRES_DB, value: mlflow}
            - name: POSTGRES_PASSWORD
              valueFrom:
                secretKeyRef: {name: rbass-postgres, key: password}
            # initdb refuses a volume's root, which may hold lost+found.
            - {name: PGDATA, value: /var/lib/postgresql/data/mlflow}
          readinessProbe:
            exec:
              command: [pg_isready, --username=mlflow]
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 2Gi}
          volumeMounts:
            - {name: data, mountPath: /var/lib/postgresql/data}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: rbass-postgres
spec:
  selector: {app: rbass-postgres}
  ports:
    - {name: postgres, port: 5432}
