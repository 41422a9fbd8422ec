"""The study's four figures."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from rbass.experiments.study.records import SCENARIOS

MEASURES = {
    "bow": "BOW",
    "bow_no_stop_words": "BOW, no stop words",
    "sif": "SIF",
    "usif": "uSIF",
    "wms": "WMS",
    "sentence_transformer": "Sentence transformer",
}
ROUGES = {
    "rouge_1": "ROUGE-1",
    "rouge_2": "ROUGE-2",
    "rouge_l": "ROUGE-L",
    "rouge_su4": "ROUGE-SU4",
}
_COLOURS = dict(zip(SCENARIOS, ("#555555", "#0072b2", "#d55e00", "#009e73"), strict=True))
_BINS = np.linspace(-1, 1, 41)
_WER_STEP, _HIGHEST_WER = 10, 100
_MOST_LABELS, _LONGEST_LABEL = 25, 16
_NO_ASR, _NO_SUMMARIES = "There is no ASR transcript.", "No document was summarized."


def overlap(first: Sequence[float], second: Sequence[float]) -> float:
    """The share, from 0 to 1, that two histograms of similarities have in common."""
    return float(np.minimum(_shares(first), _shares(second)).sum())


def plot_by_wer(sentences: Mapping[str, Any], path: Path) -> None:
    rates = np.minimum(sentences["wer"], _HIGHEST_WER)
    steps = np.ceil(rates / _WER_STEP)
    labels = f"Sentence WER (%, capped at {_HIGHEST_WER})", "Similarity of MT-MP and AT-MP"
    with _panels(path, MEASURES if len(rates) else {}, labels, _NO_ASR) as panels:
        for name, axes in panels.items():
            values = np.array(sentences["heard"][name])
            axes.plot(rates, values, ".", alpha=0.2, color=_COLOURS["AT-MP"], label="a sentence")
            means = [
                (rates[steps == s].mean(), values[steps == s].mean()) for s in np.unique(steps)
            ]
            axes.plot(*zip(*means, strict=True), color=_COLOURS["MT-AP"], label="mean")


def plot_histograms(sentences: Mapping[str, Any], path: Path) -> None:
    shown = MEASURES if sentences["wer"] else {}
    with _panels(path, shown, ("Similarity", "Share of pairs"), _NO_ASR) as panels:
        for name, axes in panels.items():
            recognised, adjacent = sentences["heard"][name], sentences["adjacent"][name]
            for values, colour, label in (
                (recognised, "AT-MP", "a sentence and its ASR transcript"),
                (adjacent, "MT-AP", "adjacent gold sentences"),
            ):
                style: dict[str, Any] = {"color": _COLOURS[colour], "alpha": 0.6, "label": label}
                axes.stairs(_shares(values), _BINS, fill=True, **style)
            axes.set(xlim=(-0.5, 1), xticks=(-0.5, 0, 0.5, 1))
            if adjacent:
                axes.set_title(f"{MEASURES[name]}: overlap {overlap(recognised, adjacent):.0%}")


def plot_rouge(groups: Mapping[str, Any], kind: str, path: Path) -> None:
    """`groups` are genres or documents: bars for a few, points for many."""
    positions = np.arange(len(groups))
    with _panels(path, ROUGES if groups else {}, (kind, "Recall"), _NO_SUMMARIES) as panels:
        for metric, axes in panels.items():
            scenarios = list(next(iter(groups.values())))
            width = 0.8 / len(scenarios)
            for number, scenario in enumerate(scenarios):
                recalls = [each[scenario][metric]["recall"] for each in groups.values()]
                style: dict[str, Any] = {"color": _COLOURS[scenario], "label": scenario}
                if len(groups) > _MOST_LABELS:
                    axes.plot(positions + 1, recalls, ".", **style)
                else:
                    axes.bar(positions - 0.4 + (number + 0.5) * width, recalls, width, **style)
            if len(groups) <= _MOST_LABELS:
                names = [name[-_LONGEST_LABEL:] for name in groups]
                axes.set_xticks(positions, names, rotation=45, ha="right", parse_math=False)


def _shares(values: Sequence[float]) -> NDArray[np.float64]:
    return np.histogram(np.clip(values, -1, 1), _BINS)[0] / max(len(values), 1)


@contextmanager
def _panels(
    path: Path, titles: Mapping[str, str], labels: tuple[str, str], if_none: str
) -> Iterator[dict[str, Axes]]:
    figure = Figure(figsize=(10, 6.5 if titles else 0.6), layout="constrained")
    panels: dict[str, Axes] = {}
    for number, (name, title) in enumerate(titles.items(), 1):
        panels[name] = axes = figure.add_subplot(2, len(titles) // 2, number, title=title)
        axes.spines[["top", "right"]].set_visible(False)
    yield panels
    if panels:
        figure.supxlabel(labels[0])
        figure.supylabel(labels[1])
        legend = axes.get_legend_handles_labels()
        figure.legend(*legend, loc="outside upper center", ncols=len(SCENARIOS), frameon=False)
    else:
        figure.text(0.5, 0.5, if_none, ha="center", va="center")
    figure.savefig(path, dpi=110)
