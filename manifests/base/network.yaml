# MLflow has no login, so only this namespace may reach it, and only MLflow its database.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: rbass-services
spec:
  podSelector:
    matchExpressions:
      - {key: app, operator: In, values: [rbass-mlflow, rbass-minio]}
  ingress:
    - from:
        - podSelector: {}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: rbass-postgres
spec:
  podSelector:
    matchLabels: {app: rbass-postgres}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: rbass-mlflow}
