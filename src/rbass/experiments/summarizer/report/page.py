"""The one self-contained HTML page of a run."""

from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rbass.bass.blocks import Example
from rbass.experiments.summarizer.records import Outputs
from rbass.formats.pages import template
from rbass.params import DEFAULT_THRESHOLD


def write_page(
    path: Path,
    evaluation: dict[str, Any],
    statistics: dict[str, Any],
    plots: dict[str, Path],
    recordings: Iterable[tuple[Example, Outputs]],
    split: str,
) -> None:
    names = {row["name"] for row in evaluation["rows"]}
    learned = (f"{policy}_semantic {DEFAULT_THRESHOLD:g}" for policy in ("gate", "scout"))
    featured = next(
        name for name in ("selected", *learned, "oracle_semantic", "bass") if name in names
    )
    compared = [
        row
        for row in evaluation["rows"]
        if (row["name"] == featured or row["threshold"] in (None, DEFAULT_THRESHOLD))
        and row["matched_to"] in (None, featured)
        and row["system"] != "blind"
    ]
    page = template(__package__).stream(
        table=evaluation["rows"],
        signature=evaluation["signature"],
        judge=evaluation.get("judge"),
        labels=statistics,
        plots={title: b64encode(plot.read_bytes()).decode() for title, plot in plots.items()},
        recordings=recordings,
        compared=compared,
        featured=featured,
        split=split,
    )
    page.dump(str(path), encoding="utf-8")
