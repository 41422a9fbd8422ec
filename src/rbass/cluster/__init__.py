"""The graph on Kubernetes: Kubeflow Pipelines and Argo Workflows."""
