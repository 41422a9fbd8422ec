"""One JSON object a line."""

import json
from typing import Any

from rbass.formats import InputInfo

# JSON allows these as they are, and a terminal obeys some.
_UNESCAPED_CONTROLS = {code: f"\\u{code:04x}" for code in range(0x7F, 0xA0)}


def line(fields: dict[str, Any]) -> str:
    return json.dumps(fields, ensure_ascii=False).translate(_UNESCAPED_CONTROLS)


def summary(result: Any, source: InputInfo) -> str:
    return line({"file": str(source.path), **result.to_dict()})


notes = answer = transcript = summary
