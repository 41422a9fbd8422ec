#!/usr/bin/env bash
# Installs the pinned dependencies, rbass itself and WordNet into .venv.
set -euo pipefail
cd "$(dirname "$0")/.."

find_python() {
  # pyenv keeps the versions that are not selected off the PATH.
  local pyenv="${PYENV_ROOT:-$HOME/.pyenv}/versions"
  for python in ${PYTHON:-} python3.12 "$pyenv"/3.12*/bin/python \
    python3.13 "$pyenv"/3.13*/bin/python python3; do
    if "$python" -c 'import sys; sys.exit(sys.version_info[:2] not in [(3, 12), (3, 13)])' \
      2>/dev/null; then
      echo "$python"
      return
    fi
  done
  echo "rbass needs Python 3.12 or 3.13: install one, or name it in PYTHON" >&2
  return 1
}

if [ ! -x .venv/bin/uv ]; then
  python=$(find_python)
  "$python" -m venv .venv
  .venv/bin/python -m pip install --quiet uv
fi
.venv/bin/uv pip install --quiet --python .venv --compile-bytecode --requirements requirements.lock
.venv/bin/uv pip install --quiet --python .venv --no-deps --editable .
scripts/install-wordnet.sh .venv
