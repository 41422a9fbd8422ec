"""`rbass score`."""

import json
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer
from typer import Argument, Option

from rbass.runtime.extras import require_extra

app = typer.Typer()


@app.command()
def score(
    hypotheses: Annotated[
        Path, Argument(metavar="HYP", help="Summaries: one a line, JSON Lines, CSV or TSV.")
    ],
    references: Annotated[
        list[Path], Argument(metavar="REF", help="Joined by id, or else line by line.")
    ],
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    stem: Annotated[bool, Option("--stem", help="Use the Porter stemmer in ROUGE.")] = False,
    bert: Annotated[bool, Option(help="Compute BERTScore, which is most of the time.")] = True,
    bert_model: Annotated[str | None, Option(help="[default: roberta-large]")] = None,
    bert_layer: Annotated[int | None, Option(min=1, help="[default: bert-score's choice]")] = None,
    unieval: Annotated[bool, Option("--unieval", help="Add UniEval's dimensions.")] = False,
    unieval_model: Annotated[str | None, Option(help="Another T5 to ask its questions.")] = None,
    documents: Annotated[
        Path | None, Option(help="Transcripts, for coherence and consistency.")
    ] = None,
    fp32: Annotated[bool, Option("--fp32", help="Never run the models in bf16.")] = False,
) -> None:
    """Score summaries against references, from 0 to 100."""
    require_extra("score", "score")
    from rbass.cli.process import standard_output
    from rbass.errors import InputError
    from rbass.metrics.aligned import read_aligned

    if documents and not (unieval or unieval_model):
        raise InputError("--documents: only UniEval reads them; add --unieval")
    output = standard_output()
    texts, given, sources = read_aligned(hypotheses, references, documents)

    from rbass.metrics import scoring
    from rbass.metrics.rouge import rouge_su4
    from rbass.params import EvaluateParams

    model = (bert_model or EvaluateParams().bert_model) if bert else None
    judge = unieval_model or (scoring.UNIEVAL_MODEL if unieval else None)
    params = EvaluateParams(stem=stem, bert_model=model, bert_layer=bert_layer, unieval_model=judge)
    scores = scoring.Scorer(params, "fp32" if fp32 else "auto")(texts, given, sources)
    scores["rouge_su4"] = rouge_su4(texts, given, stem)
    whole = scoring.complete_items(scores, "lines")
    judged = scoring.judged_columns(params).values()
    means = {
        name: round(fmean(scores[name][n] for n in whole[name]), 4) if name in whole else None
        for name in (*scoring.METRICS, "rouge_su4", "rouge_lsum", *judged)
    }
    counts = {"lines": len(texts), "bert_lines": len(whole.get("bert_score", ()))}
    signature = scoring.signature(params)
    if as_json:
        report = json.dumps({**means, **counts, "signature": signature})
    else:
        report = _table(means, **counts) + signature
    output.write(f"{report}\n".encode())


def _table(means: dict[str, float | None], lines: int, bert_lines: int) -> str:
    width = max(map(len, means)) + 2
    rows = [
        f"{name:<{width}}{'missing' if mean is None else f'{mean:.2f}':>7}\n"
        for name, mean in means.items()
    ]
    partly = f", {bert_lines} of them with BERTScore" if 0 < bert_lines < lines else ""
    return f"{''.join(rows)}{lines} lines{partly}. "
