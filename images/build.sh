#!/usr/bin/env bash
# Builds the named images, or all. With PUSH=1, pushes them and records their digests in images.lock.
# ENGINE (podman or docker), REGISTRY, PLATFORM, BASE_IMAGE and BUILD_OPTIONS change how.
set -euo pipefail
cd "$(dirname "$0")/.."
engine=${ENGINE:-$(command -v podman >/dev/null && echo podman || echo docker)}
registry=${REGISTRY:-localhost/rbass}
lock=${LOCK:-images.lock}
# Pushed images are for the cluster's processors, whatever this machine's are.
platform=${PLATFORM:-${PUSH:+linux/amd64}}
targets=${*:-summarize pipeline train mlflow}

push() {
  if [ "$engine" = podman ]; then
    podman push --quiet --digestfile /dev/stdout "$1"
  else
    "$engine" push "$1" | grep -o 'sha256:[0-9a-f]\{64\}' | tail -1
  fi
}

for target in $targets; do
  image="$registry/$target"
  case $target in
    summarize) extra= ;;
    mlflow) extra=server ;;
    *) extra=$target ;;
  esac
  # shellcheck disable=SC2086
  "$engine" build --file images/Containerfile --build-arg "EXTRA=$extra" --tag "$image:latest" \
    ${platform:+--platform "$platform"} ${BASE_IMAGE:+--build-arg "BASE_IMAGE=$BASE_IMAGE"} \
    ${BUILD_OPTIONS:-} .
  if [ -n "${PUSH:-}" ]; then
    digest=$(push "$image:latest")
    touch "$lock"
    { grep -v "/$target@" "$lock" || true; echo "$image@$digest"; } | sort >"$lock.new"
    mv "$lock.new" "$lock"
  fi
done
