apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: rbass-minio
spec:
  serviceName: rbass-minio
  selector:
    matchLabels: {app: rbass-minio}
  template:
    metadata:
      labels: {app: rbass-minio, sidecar.istio.io/inject: "false"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 1000
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: minio
          image: quay.io/minio/minio:RELEASE.2025-09-07T16-13-09Z
          # On a single drive, a folder is a bucket.
          command: [sh, -c, mkdir -p /data/store/rbass && exec minio server /data/store --address :9000]
          env:
            - name: MINIO_ROOT_USER
              valueFrom:
                secretKeyRef: {name: rbass-s3, key: AWS_ACCESS_KEY_ID}
            - name: MINIO_ROOT_PASSWORD
              valueFrom:
                secretKeyRef: {name: rbass-s3, key: AWS_SECRET_ACCESS_KEY}
            - {name: MINIO_UPDATE, value: "off"}
            - {name: MINIO_BROWSER, value: "off"}
            - {name: HOME, value: /data}
          readinessProbe:
            httpGet: {path: /minio/health/ready, port: 9000}
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 8Gi}
          volumeMounts:
            - {name: data, mountPath: /data}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 500Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: rbass-minio
spec:
  selector: {app: rbass-minio}
  ports:
    - {name: s3, port: 9000}
