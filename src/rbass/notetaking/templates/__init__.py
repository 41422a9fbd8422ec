"""Templates: the sections that notes have. docs/notes.md describes the files."""

from pathlib import Path
from typing import Any

from rbass.errors import InputError
from rbass.notetaking.sections import Actions, Chapters, Overview, Question, SectionKind
from rbass.storage.files import read_lines
from rbass.storage.yaml_files import parse_yaml
from rbass.text.tokens import has_letters

Template = list[SectionKind | Overview]
_BUILT_IN = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.yaml"))}
_WITHOUT_QUESTION = {"overview": Overview, "chapters": Chapters}
_WITH_QUESTION = {"question": Question, "actions": Actions}
_MOST_SECTIONS, _MOST_ITEMS, _LONGEST_QUESTION = 40, 20, 1000


def load_template(name: str | Path) -> Template:
    """A built-in one by its name, or a file."""
    path = _BUILT_IN.get(str(name).lower(), Path(name))
    if not path.exists():
        raise InputError(f"{name}: no such file, and not one of {', '.join(_BUILT_IN)}")
    # Text that is copied from a page has no-break spaces, which YAML takes for letters.
    sections = parse_yaml("\n".join(read_lines(path)).replace("\xa0", " "), path)
    if not (isinstance(sections, dict) and 0 < len(sections) <= _MOST_SECTIONS):
        raise InputError(f'{name}: needs 1 to {_MOST_SECTIONS} lines such as "Title: A question?"')
    try:
        return [_section(str(title), fields) for title, fields in sections.items()]
    except ValueError as error:
        raise InputError(f"{name}: {error}") from None


def _section(title: str, given: Any) -> SectionKind | Overview:
    given = given if isinstance(given, dict) else {"question": given}
    fields = {str(key).lower(): value for key, value in given.items()}
    kind = str(fields.pop("kind", "question")).lower()
    if kind not in (kinds := _WITH_QUESTION | _WITHOUT_QUESTION):
        raise ValueError(f"{title}: its kind is one of {', '.join(kinds)}")
    known = ("question", "cues", "unless", "most") if kind in _WITH_QUESTION else ()
    if unknown := [key for key in fields if key not in known]:
        raise ValueError(f"{title}: a section of the kind {kind} has no {unknown[0]!r}")
    if kind in _WITHOUT_QUESTION:
        return _WITHOUT_QUESTION[kind](title=title)
    question, most = fields.get("question"), fields.get("most", Question.most)
    if not (isinstance(question, str) and has_letters(question[:_LONGEST_QUESTION])):
        raise ValueError(f"{title}: needs a question")
    if len(question) > _LONGEST_QUESTION:
        raise ValueError(f"{title}: its question is over {_LONGEST_QUESTION:,} characters")
    if type(most) is not int or not 0 < most <= _MOST_ITEMS:
        raise ValueError(f"{title}: most is a number of items, from 1 to {_MOST_ITEMS}")
    cues, unless = (_phrases(fields.get(key) or []) for key in ("cues", "unless"))
    return _WITH_QUESTION[kind](title=title, question=question, most=most, cues=cues, unless=unless)


def _phrases(given: Any) -> tuple[str, ...]:
    listed = given if isinstance(given, list) else str(given).split(",")
    return tuple(filter(has_letters, map(str, listed)))
