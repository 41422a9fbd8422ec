#!/usr/bin/env bash
# Installs the servers and tools of the cluster tests into .tools, from conda-forge.
set -euo pipefail
cd "$(dirname "$0")/.."
micromamba create --quiet --yes --prefix "$PWD/.tools" --channel conda-forge \
  argo-cli etcd kubernetes-client kubernetes-server kustomize minio-server postgresql
