#!/usr/bin/env bash
# Installs the servers and tools that the tests use into .tools, from conda-forge.
set -euo pipefail
cd "$(dirname "$0")/.."
micromamba create --quiet --yes --prefix "$PWD/.tools" --channel conda-forge \
  argo-cli etcd kubernetes-client kubernetes-server kustomize 'llama.cpp=*=cpu*' postgresql seaweedfs
