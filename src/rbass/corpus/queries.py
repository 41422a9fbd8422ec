"""A manifest's `queries`: questions, their answers, and the segments that bear on them."""

from collections.abc import Sequence
from itertools import accumulate, chain, pairwise
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field, NonNegativeInt
from rapidfuzz.distance import Levenshtein

from rbass.corpus.records import Query, Recording, Segment
from rbass.text.tokens import has_letters, written_words

_Texts = Annotated[
    list[str], BeforeValidator(lambda value: value if isinstance(value, list) else [value])
]


class _Query(BaseModel):
    query: str = Field(validation_alias=AliasChoices("query", "question"))
    summaries: _Texts = Field(validation_alias=AliasChoices("summaries", "summary", "answer"))
    spans: list[tuple[NonNegativeInt, NonNegativeInt]] = []


class _Given(BaseModel):
    queries: list[_Query]
    transcript: list[Segment]


def read_queries(queries: Any, segments: Any, recording: Recording) -> list[Query]:
    """Spans count `segments` as they are written, which `recording` has sorted and relabelled."""
    given = _Given.model_validate({"queries": queries, "transcript": segments})
    edges = _edges(given.transcript, recording)
    found = []
    for number, each in enumerate(given.queries):
        summaries = [" ".join(text.split()) for text in each.summaries if text.strip()]
        if not (has_letters(each.query) and summaries):
            raise ValueError(f"queries.{number}: needs a `query` and its `summary`")
        spans = []
        for first, last in each.spans:
            if not first <= last < len(edges):
                raise ValueError(
                    f"queries.{number}: the span [{first}, {last}] is not a first and a last of "
                    f"the transcript's {len(edges)} segments, counted from 0"
                )
            starts, ends = zip(*edges[first : last + 1], strict=True)
            spans.append((min(starts), max(ends)))
        found.append(Query(text=" ".join(each.query.split()), summaries=summaries, spans=spans))
    return found


def _edges(segments: Sequence[Segment], recording: Recording) -> list[tuple[float, float]]:
    """Each segment's start and end, in the unit of a query's spans."""
    if segments and segments[0].start is not None:
        return [each.span for each in segments]
    written, read = (
        [[word.strip() for word in written_words(each.text)] for each in some]
        for some in (segments, recording.transcript)
    )
    # Names and times may have been taken out of the text.
    places = [0]
    for edit in Levenshtein.opcodes([*chain(*written)], [*chain(*read)], score_hint=1):
        steps = range(1, edit.src_end - edit.src_start + 1)
        places += [min(edit.dest_start + step, edit.dest_end) for step in steps]
    marks: Sequence[float] = range(sum(map(len, read)) + 1)
    if recording.timed:
        pairs = zip(recording.transcript, read, strict=True)
        marks = [*(each.span[0] for each, words in pairs for _ in words), recording.last_second]
    ends = [marks[places[count]] for count in accumulate(map(len, written), initial=0)]
    return list(pairwise(ends))
