"""The one self-contained HTML page of a run."""

from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from rbass.params import DEFAULT_GATE_THRESHOLD
from rbass.records import Example, Row


def write_page(
    path: Path,
    evaluation: dict[str, Any],
    statistics: dict[str, Any],
    plots: dict[str, Path],
    examples: Sequence[Example],
    rows: Sequence[Row],
    split: str,
) -> None:
    environment = Environment(
        loader=PackageLoader("rbass.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    control_for = f"gate_semantic {DEFAULT_GATE_THRESHOLD:g}"
    compared = {
        row.system: {summary.id: summary for summary in row.summaries}
        for row in rows
        if row.threshold in (None, DEFAULT_GATE_THRESHOLD)
        and row.matched_to in (None, control_for)
        and row.system != "blind"
    }
    page = environment.get_template("page.html.jinja").render(
        table=evaluation["rows"],
        signature=evaluation["signature"],
        labels=statistics,
        plots={title: b64encode(plot.read_bytes()).decode() for title, plot in plots.items()},
        examples=examples,
        compared=compared,
        control_for=control_for,
        split=split,
    )
    path.write_text(page, encoding="utf-8")
