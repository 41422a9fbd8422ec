apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
# Argo's controller must watch this namespace.
namespace: rbass
resources:
  - ../../base
  - artifacts.yaml
  - rbac.yaml
# Remove this to use an S3 bucket of your own.
components:
  - ../../object-store
