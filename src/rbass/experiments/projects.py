"""Tells which pipeline a project runs, and starts one from a recipe."""

import json
import os
from pathlib import Path
from typing import Any

from rbass.errors import InputError
from rbass.experiments.ranking.pipeline import RankingPipeline
from rbass.experiments.recipes import read_recipe, recipe_names
from rbass.experiments.study.pipeline import StudyPipeline
from rbass.experiments.summarizer.pipeline import SummarizerPipeline
from rbass.params import parse_as
from rbass.punctuation.folder import find_punctuator
from rbass.storage.yaml_files import read_yaml
from rbass.workflow import project
from rbass.workflow.pipeline import Pipeline
from rbass.workflow.to_dvc import portable

PIPELINES: tuple[type[Pipeline], ...] = (SummarizerPipeline, StudyPipeline, RankingPipeline)


def parse_pipeline(settings: Any, source: str | Path) -> Pipeline:
    return parse_as(_kind(settings), settings, source)


def load_pipeline(path: Path = Path(project.PARAMS_FILE)) -> Pipeline:
    return parse_pipeline(read_yaml(path), path)


def pipeline_of_pod(text: str) -> Pipeline:
    try:
        return parse_pipeline(json.loads(text), "--params")
    except json.JSONDecodeError as error:
        raise InputError(f"--params: not JSON ({error.msg})") from None


def start(
    folder: Path,
    recipe: str,
    corpus: Path | None,
    language: str | None = None,
    punctuator: Path | None = None,
) -> None:
    """Checks everything first, so that a refusal leaves nothing behind."""
    if recipe not in recipe_names():
        raise InputError(f"no recipe {recipe!r}; choose from {', '.join(recipe_names())}")
    project.check_unused(folder)
    settings, folder = read_recipe(recipe), Path(os.path.abspath(folder))
    if (language or punctuator) and _kind(settings) is not StudyPipeline:
        raise InputError("--language and --punctuator are for the study recipe")
    if language:
        settings["language"] = language.lower()
        parse_pipeline(settings, "--language")
    if punctuator:
        settings["punctuation"]["bundle"] = portable(find_punctuator(punctuator), folder)
    if corpus:
        if folder.is_relative_to(corpus := Path(os.path.abspath(corpus))):
            raise InputError(f"{folder}: lies inside the corpus, which would change with each run")
        settings = _kind(settings).fit_recipe(settings, corpus)
        settings["corpus"]["path"] = portable(corpus, folder)
    elif settings["corpus"]["path"]:
        raise InputError(f"the {recipe} recipe needs --corpus")
    project.create(folder, settings)


def _kind(settings: Any) -> type[Pipeline]:
    """By most of its sections, so that one which is missing or stray is the only error."""
    given = set(settings) if isinstance(settings, dict) else set()
    return max(PIPELINES, key=lambda kind: len(given & set(kind.model_fields)))
