"""The stages that a project's parameters call for."""

from rbass.errors import InputError
from rbass.params import Params
from rbass.workflow.stage import Stage
from rbass.workflow.summarizer_graph import summarizer_stages


def build_graph(params: Params) -> dict[str, Stage]:
    """By name, each after those that it needs."""
    return {stage.name: stage for stage in summarizer_stages(params)}


def find_stage(graph: dict[str, Stage], name: str) -> Stage:
    if name not in graph:
        raise InputError(f"no stage {name!r}; this project has {', '.join(graph)}")
    return graph[name]
