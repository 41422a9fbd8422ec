"""`rbass score`."""

import json
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer
from typer import Argument, Option

app = typer.Typer()


@app.command()
def score(
    hypotheses: Annotated[Path, Argument(metavar="HYP", help="One summary a line.")],
    references: Annotated[list[Path], Argument(metavar="REF...", help="Aligned line by line.")],
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    stem: Annotated[bool, Option("--stem", help="Use the Porter stemmer in ROUGE.")] = False,
    bert: Annotated[bool, Option(help="Compute BERTScore, which is most of the time.")] = True,
    bert_model: Annotated[str | None, Option(help="[default: roberta-large]")] = None,
    bert_layer: Annotated[int | None, Option(min=1, help="[default: bert-score's choice]")] = None,
) -> None:
    """Score summaries against references, from 0 to 100."""
    from rbass.metrics.aligned import read_aligned

    texts, given = read_aligned(hypotheses, references)

    from rbass.metrics import scoring
    from rbass.metrics.rouge import rouge_su4
    from rbass.params import EvaluateParams

    model = (bert_model or EvaluateParams().bert_model) if bert else None
    params = EvaluateParams(stem=stem, bert_model=model, bert_layer=bert_layer)
    scores = scoring.Scorer(params, "auto")(texts, given)
    scores["rouge_su4"] = rouge_su4(texts, given, stem)
    means = {
        name: round(fmean(scores[name]), 4) if name in scores else None
        for name in (*scoring.METRICS, "rouge_su4")
    }
    if as_json:
        print(json.dumps({**means, "lines": len(texts), "signature": scoring.signature(params)}))
        return
    for name, mean in means.items():
        print(f"{name:<16}{'missing' if mean is None else f'{mean:.2f}':>7}")
    print(f"{len(texts)} lines. {scoring.signature(params)}")
