"""Every file that is generated from the graph."""

from pathlib import Path

from rbass.cluster import to_argo, to_kubeflow
from rbass.cluster.plan import make_plan
from rbass.errors import InputError
from rbass.storage.files import to_yaml
from rbass.storage.rollback import undone_on_failure
from rbass.workflow import to_dvc
from rbass.workflow.overlaps import check_inputs
from rbass.workflow.project import DVC_FILE, PARAMS_FILE
from rbass.workflow.settings import load_settings


def render(folder: Path, check: bool = False) -> None:
    files = _generated(folder)
    leftovers = [
        path
        for path in folder.glob("components/*.yaml")
        if path not in files and _read(path).startswith(to_dvc.HEADER)
    ]
    stale = [path for path, text in files.items() if _read(path) != text]
    if check and (stale or leftovers):
        raise InputError(
            f"{[*stale, *leftovers][0]}: does not fit {PARAMS_FILE}; run `rbass render`"
        )
    for path in stale:
        if path.exists() and not _read(path).startswith(to_dvc.HEADER):
            raise InputError(f"{path}: was not written by rbass; move it away first")
    with undone_on_failure([*leftovers, *stale]):
        for path in leftovers:
            path.unlink()
        for path in stale:
            path.parent.mkdir(exist_ok=True)
            path.write_text(files[path], encoding="utf-8")


def _generated(folder: Path) -> dict[Path, str]:
    params = load_settings(folder / PARAMS_FILE)
    check_inputs(params, folder, with_media=True)
    plan = make_plan([params])
    files = {
        DVC_FILE: to_dvc.render(params, folder),
        "pipelines/kubeflow.yaml": to_kubeflow.pipeline(plan),
        "pipelines/argo.yaml": to_yaml(to_argo.workflow_template(plan)),
        **{f"components/{name}.yaml": text for name, text in to_kubeflow.components(plan).items()},
    }
    return {folder / name: to_dvc.HEADER + text for name, text in files.items()}


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8") if path.exists() else ""
