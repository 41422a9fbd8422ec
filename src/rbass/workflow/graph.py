"""The stages that a project's parameters call for."""

from rbass.errors import InputError
from rbass.study.params import StudyParams
from rbass.workflow.settings import AnyParams
from rbass.workflow.stage import Stage
from rbass.workflow.study_graph import study_stages
from rbass.workflow.summarizer_graph import summarizer_stages


def build_graph(params: AnyParams) -> dict[str, Stage]:
    """By name, each after those that it needs."""
    stages = study_stages(params) if isinstance(params, StudyParams) else summarizer_stages(params)
    return {stage.name: stage for stage in stages}


def purpose(params: AnyParams) -> str:
    if isinstance(params, StudyParams):
        return "Reports what recognition and punctuation errors cost a summary."
    return "Trains BASS and R-BASS, and reports dropped blocks against ROUGE."


def find_stage(graph: dict[str, Stage], name: str) -> Stage:
    if name not in graph:
        raise InputError(f"no stage {name!r}; this project has {', '.join(graph)}")
    return graph[name]
