"""Tables for a terminal."""

from collections.abc import Iterable, Sequence


def table(titles: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """The first column is set to the left, and an empty one is left out."""
    columns = [list(map(str, each)) for each in zip(titles, *rows, strict=True)]
    first, *others = (each for each in columns if any(each[1:]))
    padded = [[cell.ljust(max(map(len, first))) for cell in first]]
    padded += [[cell.rjust(max(map(len, each))) for cell in each] for each in others]
    return "\n".join("  ".join(line).rstrip() for line in zip(*padded, strict=True))


def bytes_text(size: float) -> str:
    if size >= 2**30:
        return f"{size / 2**30:.1f}Gi"
    return f"{max(1, size / 2**20):.0f}Mi" if size else ""
