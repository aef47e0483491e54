"""Where in its document each place name stands, and which places the document is about."""

import math
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..place import Place
from ..words import sentence_starts
from .article import SUBSECTION
from .record import Record, Section
from .suppliers import mark_suppliers

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

_CONTEXT = 300  # characters of a sentence on either side of a name
_MAIN_PLACES = 5
_WEIGHTS = [  # of a mention, by the first of these that its top section's title matches
    (re.compile(pattern, re.IGNORECASE), weight)
    for pattern, weight in (
        (r"^title$", 4.0),
        (r"^abstract$", 2.0),
        (r"^(?:references|affiliations|funding)|acknowledg|(?:of|competing) interest", 0.0),
        (r"contribut|publisher|abbreviations|disclosure|ethic", 0.0),
        (r"method|\bstudy\b|sampl", 1.5),
        (r"introduction|background|discussion", 0.5),
    )
]
_WIDE = {"continent": 0.3, "region": 0.5}  # these say less of where the work was done


@dataclass(frozen=True)
class Mention:
    """The sentence is `text[sentence_start:sentence_end]`. In a table it is the row."""

    section: str | None
    sentence_start: int
    sentence_end: int
    is_supplier: bool


@dataclass(frozen=True)
class MainPlace:
    place: Place
    score: float  # its share of the weight of all the document's places
    count: int  # mentions that gave it weight


def describe_mentions(record: Record, doc: "Doc", spans_key: str = "toponyms") -> list[Mention]:
    """One Mention for each span of the group, in its order."""
    text = record.text
    spans = [(span.start_char, span.end_char) for span in doc.spans.get(spans_key, ())]
    if not spans:
        return []
    edges = _sentence_edges(record)
    section_starts = [section.start for section in record.sections]
    mentions = []
    for (start, end), is_supplier in zip(spans, mark_suppliers(text, spans), strict=True):
        found = bisect_right(section_starts, start)
        title = record.sections[found - 1].title if found else ""
        left = edges[bisect_right(edges, start) - 1]
        right = edges[bisect_right(edges, end - 1)]
        sentence = _trim(text, left, start, end, right)
        mentions.append(Mention(title or None, *sentence, is_supplier))
    return mentions


def rank_places(spans: Iterable["Span"], mentions: Sequence[Mention]) -> list[MainPlace]:
    """The places that a document is about, best first.

    A mention counts by its section and `place_score`, and a supplier's address not at all.
    Repeats in sections of one weight count by their square root, so that no table drowns the title.
    """
    found: dict[Place, dict[float, float]] = defaultdict(lambda: defaultdict(float))
    counts: Counter[Place] = Counter()
    for span, mention in zip(spans, mentions, strict=True):
        place, weight = span._.place, _weigh(mention.section or "")
        if place and weight and not mention.is_supplier:
            found[place][weight] += span._.place_score or 1.0
            counts[place] += 1
    scores = {
        place: _WIDE.get(place.kind, 1.0) * sum(w * math.sqrt(n) for w, n in by_weight.items())
        for place, by_weight in found.items()
    }
    total = sum(scores.values())
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:_MAIN_PLACES]
    return [MainPlace(place, scores[place] / total, counts[place]) for place in best]


def _weigh(section: str) -> float:
    top = section.partition(SUBSECTION)[0]
    return next((weight for pattern, weight in _WEIGHTS if pattern.search(top)), 1.0)


def _sentence_edges(record: Record) -> list[int]:
    """A table's row is one sentence, whatever full stops it has."""
    edges = set(sentence_starts(record.text))
    for section in record.sections:
        if section.rows:
            start, end = _rows_of(record.text, section)
            edges.difference_update(range(start, end))
            breaks = re.finditer("^", record.text[start:end], re.MULTILINE)
            edges.update(start + found.start() for found in breaks)
    return sorted(edges | {len(record.text)})


def _rows_of(text: str, table: Section) -> tuple[int, int]:
    """Of caption, rows and notes, only the rows have bars or line ends within them."""
    start = table.start
    for part in text[table.start : table.end].split("\n\n"):
        if "\n" in part or " | " in part:
            return start, start + len(part)
        start += len(part) + 2
    return table.start, table.start


def _trim(text: str, left: int, start: int, end: int, right: int) -> tuple[int, int]:
    """Cut a long sentence between words, and leave out the white space around it."""
    if start - left > _CONTEXT:
        left = max(text.find(" ", start - _CONTEXT, start), start - _CONTEXT)
    if right - end > _CONTEXT:
        right = max(text.rfind(" ", end, end + _CONTEXT), end)
    return start - len(text[left:start].lstrip()), end + len(text[end:right].rstrip())
