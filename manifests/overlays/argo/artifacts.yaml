# Steps need no artifact repository. Without one of its own, the namespace would get the controller's,
# and that of Argo 4's quick start names a plug-in which is not there, so that no step starts.
apiVersion: v1
kind: ConfigMap
metadata:
  name: artifact-repositories
  annotations:
    workflows.argoproj.io/default-artifact-repository: none
data:
  none: ""
