"""Runs a stage from S3 to S3, as Kubeflow and Argo do."""

import re
import site
import tempfile
from collections.abc import Sequence
from pathlib import Path

from rbass.errors import InputError
from rbass.runtime.progress import say
from rbass.storage import s3
from rbass.storage.files import digest
from rbass.workflow.job import UNSHARDED, Shard
from rbass.workflow.object_store import ObjectStore, fetch_output, fetch_pinned
from rbass.workflow.pipeline import Pipeline
from rbass.workflow.runner import DIGEST, Workspace, execute, fingerprint, is_helper
from rbass.workflow.stage import Stage
from rbass.workflow.synced_folders import SyncedFolders


class Pod(Workspace):
    def __init__(
        self,
        store: ObjectStore,
        folder: Path,
        key: str,
        reusable: str | None,
        shards: Sequence[str],
        pipeline: dict[str, str],
    ) -> None:
        """`reusable` is the key of the same output, however its bundle decodes."""
        self._store, self._key, self._reusable, self._shards = store, key, reusable, shards
        self.temporary, self.pipeline = folder, pipeline
        self.checkpoints = SyncedFolders(folder / "checkpoints", f"{store.uri}/checkpoints")
        self.undelivered = undelivered(store, folder)

    def publish(self, out: Path) -> Path:
        output = self._store.put(out)
        for key in filter(None, (self._reusable, self._key)):
            self._store.remember(key, output)
        return out

    def reuse(self, out: Path) -> bool:
        if output := self._reusable and self._store.recall(self._reusable):
            fetch_output(output, out)
        return bool(output)

    def offload(self, path: Path) -> None:
        self._store.offload(path)

    def start_output(self, out: Path) -> None:
        for key in self._shards:
            if not (output := self._store.recall(key)):
                raise InputError(f"{self._store.uri}/cache/{key}: that shard has not finished")
            fetch_output(output, out)
            for seal in out.glob("*sha256"):
                seal.unlink()


def undelivered(store: ObjectStore, folder: Path) -> SyncedFolders:
    return SyncedFolders(folder / "undelivered", f"{store.uri}/undelivered")


def run_step(
    params: Pipeline, name: str, store_uri: str, run: str, given: Sequence[str], shard_text: str
) -> str | None:
    """Returns the output's URI, without recomputing one that the store already has."""
    if not (s3.is_uri(store_uri) and re.fullmatch(r"[\w.-]+", run)):
        raise InputError("--store must be an s3:// URI, and --run a name without spaces")
    stage = params.stage(name)
    uris = dict(sorted(entry.partition("=")[::2] for entry in given))
    if set(uris) != set(stage.inputs):
        raise InputError(f"{name}: needs --input NAME=URI for: {', '.join(stage.inputs) or 'none'}")
    shard, total = _parse_shard(stage, shard_text)
    store, settings = ObjectStore(store_uri), stage.settings(params)
    # An input's URI is its hash, and so is the corpus's: nothing that changes can hit the cache.
    code = _code_version()
    whole = fingerprint(settings, stage.decoding_settings(params), uris, code)
    shard_keys = [f"{name}/{whole}-{number}-of-{total}" for number in range(total)]
    key = f"{name}/{whole}" if shard in (None, UNSHARDED) else shard_keys[shard.number]
    # The report always runs, as it gives this run's table to MLflow.
    keys = [] if stage.is_report else dict.fromkeys([key, f"{name}/{whole}"])
    if output := next(filter(None, map(store.recall, keys)), None):
        say(f"{name}: already in the store")
        return output
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        inputs = {each: fetch_output(uris[each], folder / "in" / each) for each in stage.inputs}
        reusable = None
        if stage.decoding and shard == UNSHARDED:
            digests = [(each / DIGEST).read_text() for each in inputs.values()]
            reusable = f"{name}/trained-{fingerprint(settings, digests, code)}"
        settings = stage.settings(_fetch_paths(stage, params, folder / "given"))
        pipeline = {"rbass.run": run, "rbass.params": fingerprint(params)}
        pod = Pod(store, folder, key, reusable, shard_keys if shard is None else [], pipeline)
        execute(stage, params, inputs, settings, pod, key.partition("/")[2], shard)
    return None if is_helper() else store.recall(key)


def _fetch_paths(stage: Stage, params: Pipeline, folder: Path) -> Pipeline:
    """The parameters, with this stage's pinned paths replaced by copies."""
    needed = params.user_paths(stage)

    def fetch(key: str, pinned: str) -> str:
        if key not in needed:
            return pinned
        if not s3.is_uri(pinned):
            raise InputError(f"{key}: a pod cannot read {pinned}; use `rbass submit`")
        return str(fetch_pinned(pinned, folder / key, is_corpus=key.startswith(params.corpus_keys)))

    return params.relocated(fetch)


def _parse_shard(stage: Stage, text: str) -> tuple[Shard | None, int]:
    """`2/4` is the second of four shards, and `merge/4` their merge."""
    if match := re.fullmatch(r"([1-9]\d*|merge)/([1-9]\d*)", text):
        total = int(match[2])
        shard = None if match[1] == "merge" else Shard(int(match[1]) - 1, total)
        if shard == UNSHARDED or (stage.fans_out and (shard is None or shard.number < total)):
            return shard, total
    raise InputError(f"--shard: {stage.name} has no shard {text!r}")


def _code_version() -> str:
    source = sorted(Path(__file__).parents[1].rglob("*.py"))
    folders = map(Path, [*site.getsitepackages(), site.getusersitepackages()])
    # These are named after each package and its version.
    installed = sorted(path.name for folder in folders for path in folder.glob("*.dist-info"))
    return fingerprint(digest(source), installed)
