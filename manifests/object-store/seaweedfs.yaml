apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: rbass-store
spec:
  serviceName: rbass-store
  selector:
    matchLabels: {app: rbass-store}
  template:
    metadata:
      labels: {app: rbass-store, sidecar.istio.io/inject: "false"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 1000
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: seaweedfs
          image: docker.io/chrislusf/seaweedfs:4.18
          # Only the S3 port checks keys, so the others stay inside the pod.
          command:
            - sh
            - -c
            - |
              until echo s3.bucket.list | weed shell -master=127.0.0.1:9333 | grep -qw rbass; do
                echo s3.bucket.create -name rbass | weed shell -master=127.0.0.1:9333 || sleep 1
              done &
              exec weed server -dir=/data -ip=127.0.0.1 -master.peers=none \
                -master.volumeSizeLimitMB=1024 -volume.max=0 \
                -s3 -s3.ip.bind=0.0.0.0 -s3.port=9000 -s3.port.iceberg=0
          env:
            - name: AWS_ACCESS_KEY_ID
              valueFrom:
                secretKeyRef: {name: rbass-s3, key: AWS_ACCESS_KEY_ID}
            - name: AWS_SECRET_ACCESS_KEY
              valueFrom:
                secretKeyRef: {name: rbass-s3, key: AWS_SECRET_ACCESS_KEY}
          readinessProbe:
            httpGet: {path: /healthz, port: 9000}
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
  name: rbass-store
spec:
  selector: {app: rbass-store}
  ports:
    - {name: s3, port: 9000}
