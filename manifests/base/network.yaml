# MLflow has no login, so only this namespace may reach it, and only MLflow its database.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: rbass-services
spec:
  podSelector:
    matchExpressions:
      - {key: app, operator: In, values: [rbass-mlflow, rbass-store]}
  ingress:
    - from:
        - podSelector: {}
      ports: [{port: 5000}, {port: 9000}]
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
