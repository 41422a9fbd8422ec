"""The drop-rate/ROUGE plot, and relevance by block index."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from rbass.params import DEFAULT_THRESHOLD

_COLOURS = {"semantic": "#0072b2", "lexical": "#d55e00"}
_CURVES = {
    "gate_semantic": (_COLOURS["semantic"], "o-"),
    "gate_lexical": (_COLOURS["lexical"], "o-"),
    "scout_semantic": ("#56b4e9", "^-"),
    "scout_lexical": ("#e69f00", "^-"),
    "gate_gain": ("#7a5195", "o-"),
    "scout_gain": ("#bc8fd9", "^-"),
    "oracle_gain": ("#7a5195", "*"),
    "scout_span": ("#b2182b", "^-"),
    "oracle_span": ("#b2182b", "*"),
    "bm25": ("#8c6d31", ".--"),
    "stopper": ("#cc79a7", "s-"),
    "first_k": ("#009e73", ".--"),
    "random": ("#888888", ".--"),
    "oracle_semantic": (_COLOURS["semantic"], "*"),
    "oracle_lexical": (_COLOURS["lexical"], "*"),
    "first_block": ("#009e73", "s"),
}
_LEVELS = {
    "bass_retrieval": ("black", "-."),
    "adapt_semantic": (_COLOURS["semantic"], "-."),
    "adapt_lexical": (_COLOURS["lexical"], "-."),
    "adapt_span": ("#b2182b", "-."),
    "adapt_gain": ("#7a5195", "-."),
    "consensus": ("#cc79a7", "--"),
    "fnet": ("#7a5195", ":"),
    "bass": ("black", "-"),
    "nearest": ("#cc79a7", ":"),
    "blind": ("black", ":"),
}
# Indices that few recordings reach would be noise.
_FEWEST_RECORDINGS_SHARE = 0.05


def plot_tradeoff(table: Sequence[dict[str, Any]], path: Path) -> None:
    figure, axes = _figure("Blocks dropped (%)", "ROUGE-L")
    others = dict.fromkeys(row["system"] for row in table if row["threshold"] is not None)
    curves = _CURVES | {
        name: (f"C{n}", "v-") for n, name in enumerate(others) if name not in _CURVES
    }
    for row in table:
        if row["system"] in _LEVELS:
            colour, style = _LEVELS[row["system"]]
            axes.axhline(row["rouge_l"], color=colour, linestyle=style, lw=1, label=row["system"])
        if row["system"] == "bass":
            axes.axhspan(row["rouge_l_low"], row["rouge_l_high"], color="black", alpha=0.07, lw=0)
        if row["threshold"] == DEFAULT_THRESHOLD:
            colour = curves[row["system"]][0]
            axes.plot(row["dropped_pct"], row["rouge_l"], "o", ms=11, mfc="none", color=colour)
        if row["name"] == "selected":
            point = row["dropped_pct"], row["rouge_l"]
            axes.plot(*point, "D", ms=11, mfc="none", color="black", label="selected", zorder=3)
    for system, (colour, style) in curves.items():
        rows = [row for row in table if row["system"] == system]
        for number, model in enumerate(dict.fromkeys(row.get("model") for row in rows)):
            points = sorted(
                (r["dropped_pct"], r["rouge_l"]) for r in rows if r.get("model") == model
            )
            size, label = 13 if style == "*" else 5, None if number else system
            axes.plot(*zip(*points, strict=True), style, c=colour, ms=size, lw=1.4, label=label)
    axes.set_xlim(-2, 100)
    axes.set_title("Ringed: threshold 0.5. Band: the 95% interval of bass.", size=9, loc="left")
    _save(figure, path)


def plot_relevance(statistics: dict[str, Any], path: Path) -> None:
    figure, axes = _figure("Block index", "Share of blocks labelled relevant")
    reach = statistics["recordings_by_index"]
    shown = sum(count >= _FEWEST_RECORDINGS_SHARE * reach[0] for count in reach)
    for kind in ("lexical", "semantic"):
        shares = statistics[kind]["relevant_by_index"][:shown]
        axes.plot(shares, "o-", ms=4, color=_COLOURS[kind], label=kind)
    axes.set_ylim(0, 1)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    _save(figure, path)


def _figure(x_label: str, y_label: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(8, 4.2), layout="constrained")
    axes = figure.add_subplot(xlabel=x_label, ylabel=y_label)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.2)
    return figure, axes


def _save(figure: Figure, path: Path) -> None:
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(path, dpi=130)
