"""`rbass check`."""

import json
import sys
from collections import defaultdict
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from rbass.errors import InputError
from rbass.runtime.extras import require_extra

app = typer.Typer()
_RECURRING_SHOWN = 3


@app.command()
def check(
    corpus: Annotated[Path, Argument(help="A file or folder, as for `rbass init --corpus`.")],
    media: Annotated[bool, Option(help="Read all audio and features.")] = True,
    run_commands: Annotated[
        bool, Option("--run-commands", help="Run the piped commands in Kaldi's scp files.")
    ] = False,
    align: Annotated[bool, Option(help="Check as a project with this `corpus.align` does.")] = True,
    listen: Annotated[
        bool, Option("--listen", help="Also transcribe and align, to find wrong transcripts.")
    ] = False,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """List a corpus's problems, its size, and what recurs across its splits."""
    require_extra("pipeline", "check")
    from rbass.corpus.check import check_corpus

    found = check_corpus(corpus, media, run_commands, align, listen)
    if as_json:
        print(json.dumps(found))
    else:
        warnings = [f"warning: {each}" for each in found["warnings"]]
        sections = (_table(found["splits"]), _recurring(found["recurring"]), warnings)
        verdict = found["problems"] or ["No problems."]
        text = "\n\n".join("\n".join(lines) for lines in (*sections, verdict) if lines)
        # A file's name may hold bytes that are no text.
        print(text.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding))
    if count := len(found["problems"]):
        raise InputError(f"{corpus}: {count:,} problem{'s' * (count > 1)}")


def _table(groups: list[dict[str, Any]]) -> list[str]:
    from rbass.corpus.check import LENGTHS

    rows = [["split", "recordings", "hours", *(name.replace("_", " ") for name in LENGTHS)]]
    for group in groups:
        name = group["split"] + ("" if group["summarized"] else ", no summary")
        hours = "-" if group["hours"] is None else f"{group['hours']:,.2f}"
        ranges = (
            "{min:,.0f} / {median:,.0f} / {max:,.0f}".format(**group[each]) if group[each] else "-"
            for each in LENGTHS
        )
        rows.append([name, f"{group['recordings']:,}", hours, *ranges])
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = [
        "  ".join([name.ljust(first), *map(str.rjust, row, widths, strict=True)])
        for name, *row in rows
    ]
    return [*lines, "Lengths are the least / median / greatest."] if groups else []


def _recurring(found: list[dict[str, str]]) -> list[str]:
    examples = defaultdict(list)
    for each in found:
        heading = "Recordings in {split} whose {kind} is also in {also_in}".format(**each)
        examples[heading].append("  {place} and {also_at}".format(**each))
    lines = []
    for heading, pairs in sorted(examples.items()):
        lines += [f"{heading}: {len(pairs):,}", *pairs[:_RECURRING_SHOWN]]
    return lines
