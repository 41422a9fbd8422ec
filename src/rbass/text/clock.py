"""Times as a player shows them."""

import re

from rbass.errors import InputError


def clock(seconds: float) -> str:
    hours, rest = divmod(int(seconds), 3600)
    return f"{hours}:{rest // 60:02}:{rest % 60:02}" if hours else f"{rest // 60}:{rest % 60:02}"


def seconds_in(time: str) -> float:
    """From `90`, `1:30` or `0:01:30.5`."""
    if not re.fullmatch(r"(\d+:){0,2}\d+([.,]\d+)?", time.strip()):
        raise InputError(f"{time!r} is not a time such as 90 or 1:30")
    parts = reversed(time.replace(",", ".").split(":"))
    return round(sum(float(part) * 60**place for place, part in enumerate(parts)), 3)
