"""The lines of a Word document, as Teams and Otter save their transcripts."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring
from zipfile import BadZipFile, ZipFile

from rbass.errors import InputError

_BODY = "word/document.xml"
_CHARACTERS = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
# Formatting, text that was moved away, and the copy of a text box for old readers.
_UNSHOWN = ("pPr", "moveFrom", "Fallback")


def recognises(head: bytes) -> bool:
    return head.startswith(b"PK\3\4")


def lines_of(path: Path, name: str, max_bytes: int) -> list[str]:
    try:
        with ZipFile(path) as archive:
            if _BODY not in archive.namelist():
                raise InputError(f"{name}: a ZIP archive or office file, but not a Word document")
            if archive.getinfo(_BODY).file_size > max_bytes:
                raise InputError(f"{name}: unpacks to over {max_bytes // 10**6} MB")
            return "".join(_text(fromstring(archive.read(_BODY)))).split("\n")
    except (BadZipFile, ParseError, RuntimeError, EOFError, ValueError, zlib.error) as error:
        raise InputError(f"{name}: a damaged Word document ({error})") from None


def _text(element: Element) -> Iterator[str]:
    tag = element.tag.rpartition("}")[2]
    if tag == "p" and (item := element.find("{*}pPr/{*}numPr/{*}ilvl")) is not None:
        yield "  " * int(next(iter(item.attrib.values()), 0)) + "• "
    if tag not in _UNSHOWN:
        yield (element.text or "") if tag == "t" else _CHARACTERS.get(tag, "")
        for child in element:
            yield from _text(child)
    if tag == "p":
        yield "\n\n"
