#!/usr/bin/env bash
# Makes a base image where no registry is in reach: Debian from the package mirror, with this
# machine's certificates and the Python of .venv. Needs root, debootstrap and podman.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"
python=$(.venv/bin/python -c 'import os, sys; print(os.path.realpath(sys.base_prefix))')
libraries=ca-certificates,libssl3,libsqlite3-0,libffi8,libbz2-1.0,liblzma5,libexpat1,libreadline8
debootstrap --variant=minbase --include=$libraries bookworm "$root" >/dev/null
mkdir -p "$root$python"
tar -C "$python" --exclude=site-packages --exclude=./lib/python3.*/test -c . | tar -C "$root$python" -x
# The interpreter may lie in root's home, which the images' user must be able to pass through.
chmod 755 "$root/root"
ln -s "$python/bin/python3" "$root/usr/local/bin/python3"
certificates=/etc/ssl/certs/ca-certificates.crt
cp $certificates "$root$certificates"
tar -C "$root" -c . | podman import --quiet \
  --change "ENV PATH=/usr/local/bin:/usr/sbin:/usr/bin" \
  --change "ENV SSL_CERT_FILE=$certificates" --change "ENV PIP_CERT=$certificates" - "$1"
