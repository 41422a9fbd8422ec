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
    references: Annotated[list[Path], Argument(metavar="REF", help="Aligned line by line.")],
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    stem: Annotated[bool, Option("--stem", help="Use the Porter stemmer in ROUGE.")] = False,
    bert: Annotated[bool, Option(help="Compute BERTScore, which is most of the time.")] = True,
    bert_model: Annotated[str | None, Option(help="[default: roberta-large]")] = None,
    bert_layer: Annotated[int | None, Option(min=1, help="[default: bert-score's choice]")] = None,
    unieval: Annotated[bool, Option("--unieval", help="Add UniEval's dimensions.")] = False,
    unieval_model: Annotated[str | None, Option(help="Another T5 to ask its questions.")] = None,
    documents: Annotated[
        Path | None, Option(help="One transcript a line, for coherence and consistency.")
    ] = None,
    fp32: Annotated[bool, Option("--fp32", help="Never run the models in bf16.")] = False,
) -> None:
    """Score summaries against references, from 0 to 100."""
    from rbass.errors import InputError
    from rbass.metrics.aligned import read_aligned

    if documents and not (unieval or unieval_model):
        raise InputError("--documents: only UniEval reads them; add --unieval")
    texts, given, sources = read_aligned(hypotheses, references, documents)

    from rbass.metrics import scoring
    from rbass.metrics.rouge import rouge_su4
    from rbass.params import EvaluateParams

    model = (bert_model or EvaluateParams().bert_model) if bert else None
    judge = unieval_model or (scoring.UNIEVAL_MODEL if unieval else None)
    params = EvaluateParams(stem=stem, bert_model=model, bert_layer=bert_layer, unieval_model=judge)
    scores = scoring.Scorer(params, "fp32" if fp32 else "auto")(texts, given, sources)
    scores["rouge_su4"] = rouge_su4(texts, given, stem)
    means = {
        name: round(fmean(scores[name]), 4) if name in scores else None
        for name in (*scoring.METRICS, "rouge_su4", *scoring.judged_columns(params).values())
    }
    if as_json:
        print(json.dumps({**means, "lines": len(texts), "signature": scoring.signature(params)}))
        return
    width = max(map(len, means)) + 2
    for name, mean in means.items():
        print(f"{name:<{width}}{'missing' if mean is None else f'{mean:.2f}':>7}")
    print(f"{len(texts)} lines. {scoring.signature(params)}")
