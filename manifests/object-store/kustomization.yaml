apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - seaweedfs.yaml
configMapGenerator:
  - name: rbass
    behavior: merge
    options: {disableNameSuffixHash: true}
    literals:
      - AWS_ENDPOINT_URL_S3=http://rbass-store:9000
