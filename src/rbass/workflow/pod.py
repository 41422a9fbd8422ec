"""Runs a stage from S3 to S3, as Kubeflow and Argo do."""

import re
import site
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from rbass.errors import InputError
from rbass.runtime import hub
from rbass.runtime.progress import say
from rbass.storage import s3
from rbass.storage.files import digest
from rbass.workflow.attempts import StepRecord
from rbass.workflow.hardware import Usage
from rbass.workflow.job import UNSHARDED, Shard
from rbass.workflow.models import fetchers
from rbass.workflow.object_store import ObjectStore, fetch_output, fetch_pinned
from rbass.workflow.pipeline import Pipeline
from rbass.workflow.runner import DIGEST, Launch, Workspace, execute, fingerprint, is_helper
from rbass.workflow.stage import Stage
from rbass.workflow.synced_folders import SyncedFolders


class Order(NamedTuple):
    """The options of `rbass stage` that only a pod gets."""

    store: str
    run: str
    step: str
    inputs: Sequence[str]
    shard: str
    models: str = "{}"


class Pod(Workspace):
    def __init__(
        self,
        store: ObjectStore,
        record: StepRecord,
        folder: Path,
        key: str,
        reusable: str | None,
        shards: Sequence[str],
        pipeline: dict[str, str],
    ) -> None:
        """`reusable` is the key of the same output, however its bundle decodes."""
        self._store, self._key, self._reusable, self._shards = store, key, reusable, shards
        self._record, self.temporary, self.pipeline = record, folder, pipeline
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

    def progressed(self) -> None:
        self._record.progressed()

    def save_usage(self, usage: Usage) -> None:
        self._record.save_usage(usage)

    def start_output(self, out: Path) -> None:
        for key in self._shards:
            if not (output := self._store.recall(key)):
                raise InputError(f"{self._store.uri}/cache/{key}: that shard has not finished")
            fetch_output(output, out)
            for seal in out.glob("*sha256"):
                seal.unlink()


def undelivered(store: ObjectStore, folder: Path) -> SyncedFolders:
    return SyncedFolders(folder / "undelivered", f"{store.uri}/undelivered")


def output_key(
    stage: Stage, params: Pipeline, uris: Mapping[str, str], models: Mapping[str, str]
) -> str:
    """The start of a cache key. The rest is of the image's packages, which only a pod knows."""
    # An input's URI is its hash, and so is the corpus's: nothing that changes can hit the cache.
    settings = stage.settings(params), stage.decoding_settings(params)
    return f"{stage.name}/{fingerprint(settings, sorted(uris.items()), models, _source())}"


def run_step(params: Pipeline, name: str, order: Order, launch: Launch) -> str | None:
    """Returns the output's URI, without recomputing one that the store already has."""
    stage, step = params.stage(name), order.step or f"{name}-{order.shard.replace('/', '-of-')}"
    if not (
        s3.is_uri(order.store) and all(re.fullmatch(r"\w[\w.-]*", n) for n in (order.run, step))
    ):
        raise InputError("--store must be an s3:// URI, and --run and --step names without spaces")
    uris = dict(entry.partition("=")[::2] for entry in order.inputs)
    if set(uris) != set(stage.inputs):
        raise InputError(f"{name}: needs --input NAME=URI for: {', '.join(stage.inputs) or 'none'}")
    (shard, total), models = _parse_shard(stage, order.shard), _parse_models(order.models)
    store, packages = ObjectStore(order.store), _packages()
    whole = f"{output_key(stage, params, uris, models)}-{packages}"
    shard_keys = [f"shards/{whole}-{number}-of-{total}" for number in range(total)]
    key = whole if shard in (None, UNSHARDED) else shard_keys[shard.number]
    # The report always runs, as it gives this run's table to MLflow.
    keys = [] if stage.is_report else dict.fromkeys([key, whole])
    if output := next(filter(None, map(store.recall, keys)), None):
        say(f"{name}: already in the store")
        return output
    record = StepRecord(store.uri, order.run, step)
    with record.attempt(), tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        inputs = {each: fetch_output(uris[each], folder / "in" / each) for each in stage.inputs}
        reusable = None
        if stage.decoding and shard == UNSHARDED:
            digests = [(each / DIGEST).read_text() for each in inputs.values()]
            trained = fingerprint(stage.settings(params), digests, models, _source(), packages)
            reusable = f"{name}/trained-{trained}"
        settings = stage.settings(_fetch_paths(stage, params, folder / "given"))
        pipeline = {"rbass.run": order.run, "rbass.params": fingerprint(params)}
        merged = shard_keys if shard is None else []
        pod = Pod(store, record, folder, key, reusable, merged, pipeline)
        with hub.pinned(fetchers(stage.models, models, folder)):
            execute(stage, params, inputs, settings, pod, key.rpartition("/")[2], launch, shard)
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


def _parse_models(text: str) -> dict[str, str]:
    try:
        return TypeAdapter(dict[str, str]).validate_json(text)
    except ValidationError:
        raise InputError("--models: give a JSON object of names and their sources") from None


def _source() -> str:
    return digest(sorted(Path(__file__).parents[1].rglob("*.py")))


def _packages() -> str:
    folders = map(Path, [*site.getsitepackages(), site.getusersitepackages()])
    # These are named after each package and its version.
    return fingerprint(sorted(path.name for each in folders for path in each.glob("*.dist-info")))
