"""The study's answer, in words."""

from typing import Any

from rbass.experiments.study.records import EQUAL_LENGTH, TEXTRANK

_ORIGINS = {
    "given": "The ASR transcripts came with the corpus.",
    "recognised": "The ASR transcripts were recognised from the corpus's audio.",
    "synthesised": "The ASR transcripts were recognised from synthesised speech, not from people: "
    "its errors are not theirs, and its pauses follow the gold marks.",
}
_REFERENCES = {
    "human": "Summaries are scored against the corpus's own reference summaries.",
    "MT-MP": "No human summaries were used: each system is scored against its own MT-MP summary, "
    "so ROUGE says how much a summary changes, not how good it is.",
}


def finding(systems: dict[str, Any]) -> str:
    if not systems:
        return "No document is punctuated and long enough to summarize, so no cost was measured."
    costs = systems[EQUAL_LENGTH.format(TEXTRANK)]["costs"]["rouge_2"]
    unit = "points of TextRank's ROUGE-2 recall at equal length"
    punctuation = _amount(costs["punctuation"])
    if "recognition" not in costs:
        return (
            f"Punctuation errors cost {punctuation} {unit}; "
            "recognition errors were not measured, as there is no ASR transcript."
        )
    difference = costs["punctuation_minus_recognition"]
    match difference["interval"]:
        case None:
            verdict = "There are too few documents to show which kind of error costs more"
        case low, _ if low > 0:
            verdict = "Punctuation errors cost more than recognition errors"
        case _, high if high < 0:
            verdict = "Recognition errors cost more than punctuation errors"
        case _:
            verdict = "Neither kind of error clearly costs more"
    return (
        f"{verdict}: punctuation costs {punctuation} and recognition "
        f"{_amount(costs['recognition'])} {unit}, a difference of {_amount(difference)}."
    )


def notes(origins: list[str], references: str, documents: int, summarized: int) -> list[str]:
    """What a reader must know to judge the figures."""
    said = [*(_ORIGINS[origin] for origin in origins), _REFERENCES[references]]
    if summarized < documents:
        said.append(
            f"ROUGE covers {summarized} of the {documents} documents: the others have no gold "
            "marks, too few sentences or no reference."
        )
    return said


def _amount(cost: dict[str, Any]) -> str:
    interval = " (95%: {:.1f} to {:.1f})".format(*cost["interval"]) if cost["interval"] else ""
    return f"{cost['mean']:.1f}{interval}"
