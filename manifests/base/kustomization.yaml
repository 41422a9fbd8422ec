apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - mlflow.yaml
  - postgres.yaml
  - network.yaml
configMapGenerator:
  # The pipeline's pods refer to this by name.
  - name: rbass
    options: {disableNameSuffixHash: true}
    literals:
      - MLFLOW_TRACKING_URI=http://rbass-mlflow:5000
      - MLFLOW_ARTIFACTS_DESTINATION=s3://rbass/mlflow
      - AWS_DEFAULT_REGION=us-east-1
images:
  - name: mlflow
    newName: localhost/rbass/mlflow
    newTag: latest
