"""A stage's last output, from dvc.lock and DVC's cache: DVC deletes it before the stage reruns."""

import shutil
import subprocess
import sys
from functools import reduce
from pathlib import Path
from typing import Any

from rbass.storage.files import read_json
from rbass.storage.yaml_files import read_yaml
from rbass.workflow.project import PARAMS_FILE
from rbass.workflow.runner import DIGEST
from rbass.workflow.stage import Stage

_LOCK = Path("dvc.lock")


def restore(stage: Stage, out: Path) -> bool:
    """Copies the last output into `out`, if only the stage's `decoding` parameters have changed."""
    locked = read_yaml(_LOCK)["stages"].get(stage.name) if _LOCK.exists() else None
    if not locked:
        return False
    before, settings = locked["params"][PARAMS_FILE], read_yaml(Path(PARAMS_FILE))
    now = {key: reduce(dict.__getitem__, key.split("."), settings) for key in stage.tracked}
    if before == now or any(before.get(key) != now[key] for key in stage.params):
        return False
    inputs = {Path(each["path"]).name: each for each in locked["deps"]}
    if set(inputs) != set(stage.inputs.values()):
        return False
    command = [sys.executable, "-m", "dvc", "cache", "dir"]
    cache = Path(subprocess.check_output(command, text=True).strip())
    for entry in inputs.values():
        digest = _files(cache, entry).get(DIGEST)
        if not digest or digest.read_text() != Path(entry["path"], DIGEST).read_text():
            return False
    files = _files(cache, locked["outs"][0])
    for name, source in files.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, out / name)
    return bool(files)


def _files(cache: Path, folder: dict[str, Any]) -> dict[str, Path]:
    """Where each of a locked folder's files lies, or nothing if the cache lacks any."""

    def located(md5: str) -> Path:
        return cache / "files/md5" / md5[:2] / md5[2:]

    if not (listing := located(folder["md5"])).exists():
        return {}
    files = {entry["relpath"]: located(entry["md5"]) for entry in read_json(listing)}
    return files if all(path.exists() for path in files.values()) else {}
