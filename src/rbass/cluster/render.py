"""Every file that is generated from the graph."""

from pathlib import Path

from rbass.cluster import to_argo
from rbass.cluster.plan import make_plan
from rbass.errors import InputError
from rbass.runtime.extras import has_extra
from rbass.runtime.progress import say
from rbass.storage.rollback import undone_on_failure
from rbass.storage.yaml_files import to_yaml
from rbass.workflow import to_dvc
from rbass.workflow.overlaps import check_inputs
from rbass.workflow.pipeline import Pipeline
from rbass.workflow.project import DVC_FILE, PARAMS_FILE


def render(params: Pipeline, folder: Path, check: bool = False) -> None:
    check_inputs(params, folder, with_media=True)
    files = _generated(params, folder)
    leftovers = [
        path
        for path in folder.glob("components/*.yaml")
        if path not in files and has_extra("cluster") and _read(path).startswith(to_dvc.HEADER)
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


def _generated(params: Pipeline, folder: Path) -> dict[Path, str]:
    plan = make_plan([params])
    files = {DVC_FILE: to_dvc.render(params, folder)}
    files["pipelines/argo.yaml"] = to_yaml(to_argo.workflow_template(plan))
    if has_extra("cluster"):
        from rbass.cluster.to_kubeflow import components, pipeline

        files["pipelines/kubeflow.yaml"] = pipeline(plan)
        files |= {f"components/{name}.yaml": text for name, text in components(plan).items()}
    else:
        say("Kubeflow's files are not written, as they need the cluster extra")
    return {folder / name: to_dvc.HEADER + text for name, text in files.items()}


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8") if path.exists() else ""
