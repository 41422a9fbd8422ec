apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
# Where runs' pods start: your profile's namespace on a multi-user Kubeflow. They use Kubeflow's
# own service account, and rbass needs no further rights.
namespace: kubeflow
resources:
  - ../../base
# Remove this to use an S3 bucket of your own.
components:
  - ../../object-store
