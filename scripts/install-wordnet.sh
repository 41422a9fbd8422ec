#!/usr/bin/env bash
# Puts WordNet 3.0, which METEOR needs, where NLTK looks for it in the given virtual environment.
set -euo pipefail
venv=$(cd "$1" && pwd)
target="$venv/nltk_data/corpora/wordnet"
if [ -e "$target" ] || [ -e "$target.zip" ]; then exit 0; fi

if ! command -v apt-get >/dev/null; then
  exec "$venv/bin/python" -m nltk.downloader --quiet --dir "$venv/nltk_data" wordnet
fi

# Debian's copy comes from the package mirror, and unpacking it needs no root.
unpacked=$(mktemp -d)
trap 'rm -rf "$unpacked"' EXIT
chmod 755 "$unpacked"
cd "$unpacked"
mkdir -p lists/partial cache
apt=(apt-get -qq -o "Dir::State::lists=$PWD/lists" -o "Dir::Cache=$PWD/cache"
  -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update
"${apt[@]}" download wordnet-base
dpkg-deb --extract wordnet-base*.deb .
# NLTK also wants the table of lexicographer files, which Debian ships only as a manual page.
zcat usr/share/man/man5/lexnames.5WN.gz |
  awk '/^[0-9][0-9]\t/ { print $1, $2, ($2 ~ /^noun/ ? 1 : $2 ~ /^verb/ ? 2 : $2 ~ /^adj/ ? 3 : 4) }' \
    >usr/share/wordnet/lexnames
mkdir -p "$(dirname "$target")"
mv usr/share/wordnet "$target"
