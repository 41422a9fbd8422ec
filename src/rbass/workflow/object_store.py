"""Stage outputs on S3, by content.

Files are `blobs/SHA256`. An output is one object that lists them, written after them all, so it
appears whole or not at all, and no two writers can mix their files.
"""

import json
import os
from collections.abc import Callable
from pathlib import Path

from rbass.corpus.read import is_corpus_file
from rbass.errors import InputError
from rbass.storage import remote, s3
from rbass.storage.files import sha256
from rbass.workflow.runner import fingerprint

_BULK_SUFFIXES = (".f16", ".flac", ".wav")
# The manifests' own store, and where the guide forwards it to.
_OWN_BUCKET, _FORWARDED = "s3://rbass/", "http://127.0.0.1:9000"


class ObjectStore:
    def __init__(self, uri: str) -> None:
        self.uri = uri.rstrip("/")

    def put(self, folder: Path) -> str:
        listing = remote.hashes(folder)
        present = [name for name in listing if (folder / name).exists()]
        s3.in_parallel(lambda name: self._upload(folder / name, listing[name]), present)
        s3.write(uri := self._listed(listing), json.dumps(listing).encode())
        return uri

    def uri_of(self, folder: Path) -> str:
        """What `put` would return."""
        return self._listed(remote.hashes(folder))

    def offload(self, path: Path) -> None:
        remote.link(path, self._upload(path, sha256(path)))
        path.unlink()

    def recall(self, key: str) -> str | None:
        pointer = f"{self.uri}/cache/{key}"
        return s3.read(pointer).decode() if s3.exists(pointer) else None

    def recall_any(self, start: str) -> str | None:
        """The output of a key that starts so."""
        pointer = next(s3.under(f"{self.uri}/cache/{start}"), None)
        return pointer and s3.read(pointer).decode()

    def remember(self, key: str, output: str) -> None:
        s3.write(f"{self.uri}/cache/{key}", output.encode())

    def _listed(self, listing: dict[str, str]) -> str:
        return f"{self.uri}/outputs/{fingerprint(listing)}.json"

    def _upload(self, path: Path, digest: str) -> str:
        blob = f"{self.uri}/blobs/{digest}"
        if not s3.exists(blob):
            s3.upload(path, blob)
        return blob


def use_forwarded_store(uri: str) -> None:
    """Left to itself, boto3 would take the manifests' bucket for a stranger's on AWS."""
    if f"{uri}/".startswith(_OWN_BUCKET) and "AWS_ENDPOINT_URL" not in os.environ:
        os.environ.setdefault("AWS_ENDPOINT_URL_S3", _FORWARDED)


def fetch_output(uri: str, folder: Path) -> Path:
    """Downloads an output, but for its audio and features, which become links."""
    blobs = f"{uri.rsplit('/', 2)[0]}/blobs"
    objects = {name: f"{blobs}/{digest}" for name, digest in json.loads(s3.read(uri)).items()}
    return _fetch(objects, folder, lambda name: not name.endswith(_BULK_SUFFIXES))


def fetch_pinned(pinned: str, folder: Path, is_corpus: bool) -> Path:
    """A file or folder on a DVC remote, given as `URI#NAME`. A corpus's media become links."""
    uri, _, name = pinned.partition("#")
    if not uri.endswith(".dir"):
        return _fetch({name: uri}, folder, lambda _: True) / name
    cache = uri.rsplit("/", 2)[0]
    objects = {
        entry["relpath"]: f"{cache}/{entry['md5'][:2]}/{entry['md5'][2:]}"
        for entry in json.loads(s3.read(uri))
    }
    return _fetch(objects, folder / name, _is_text if is_corpus else lambda _: True)


def _is_text(name: str) -> bool:
    """A folder of audio may have a summary beside each file."""
    return name.lower().endswith(".txt") or ("/" not in name and is_corpus_file(name))


def _fetch(objects: dict[str, str], folder: Path, wanted: Callable[[str], bool]) -> Path:
    for name, uri in objects.items():
        if not (folder / name).resolve().is_relative_to(folder.resolve()):
            raise InputError(f"{uri}: is listed as {name!r}, which lies outside its folder")
        if not wanted(name):
            remote.link(folder / name, uri)
    s3.in_parallel(lambda name: s3.download(objects[name], folder / name), filter(wanted, objects))
    return folder
