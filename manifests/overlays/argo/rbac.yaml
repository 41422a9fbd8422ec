apiVersion: v1
kind: ServiceAccount
metadata:
  name: rbass
---
# All that Argo's executor needs in order to report a step's result.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: rbass-executor
rules:
  - apiGroups: [argoproj.io]
    resources: [workflowtaskresults]
    verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: rbass-executor
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: rbass-executor}
subjects:
  - {kind: ServiceAccount, name: rbass}
