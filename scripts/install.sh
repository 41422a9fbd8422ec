#!/usr/bin/env bash
# Installs the pinned dependencies, rbass itself and WordNet into .venv.
set -euo pipefail
cd "$(dirname "$0")/.."

version=$(cat .python-version)
if ! .venv/bin/python --version 2>/dev/null | grep -qF " $version." || [ ! -x .venv/bin/uv ]; then
  python=${PYTHON:-python$version}
  if ! command -v "$python" >/dev/null; then
    echo "rbass needs Python $version: install it, or name it in PYTHON" >&2
    exit 1
  fi
  "$python" -m venv --clear .venv
  .venv/bin/python -m pip install --quiet uv
fi
.venv/bin/uv pip install --quiet --python .venv --compile-bytecode --requirements requirements.lock
.venv/bin/uv pip install --quiet --python .venv --no-deps --editable .
scripts/install-wordnet.sh .venv
