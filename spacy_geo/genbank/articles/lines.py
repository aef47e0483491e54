"""Clues from tables and trees that a PDF's text has flattened into lines."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, groupby, takewhile

from ...gazetteer.names import GENERIC, name_key
from ...gazetteer.records import Match
from ..mentions import Part
from ..vocabulary import COMMON
from . import headings
from .clues import Clue, Scene, Setting
from .identifiers import ACCESSION, Hit

_GRAMMAR = re.compile(
    r"(?<![\w/-])(?:[Tt]he|was|were|is|are|been|has|have|had|from|in|with|and|for|by|that|which|at"
    r"|as|[Ww]e|an?|on)(?![\w/.-])"
)
_LIST = re.compile(r"\d{5}[)\]][,;.] |\d{5}[,;] (?:and|[A-Z]:|\S+/)|[,;]\s*\Z")
_CAPTION = re.compile(r"\s*(?:Supplementary |Appendix )?(?:Table|Fig(?:ure|\.))\s*S?[\dIVX]", re.I)
_CITATION = re.compile(r"\S+ (?:et al\b\.?|(?:and|&) \S+(?=,? \(?(?:19|20)\d\d))")
_CODE = re.compile(r"[^\s(),;]*\d[^\s(),;]*")
_MIXED_CODE = re.compile(r"[A-Z][-_]?\d{2}|\d[/_]\w|\w[/_]\d")
_STRAIN = re.compile(r"(?<!\S)(?=\S*\d)(?=\S*[/_])[^\s,;()]+")
_FIELD = re.compile(r"/\s*[^\W\d]{3,}\s*/")  # of a strain's name, which may be its place
_UNKNOWN = re.compile(r"\b(?:unknown|not (?:known|recorded|available))\b", re.I)
_LONGEST_ROW = 300  # characters
_MOST_LINES_IN_CELL = 4
_FEWEST_ROWS = 3  # of a table that has no header


def is_prose(line: str) -> bool:
    words = line.split()
    plain = sum(word.isalpha() and word.islower() for word in (w.strip(".,;") for w in words))
    ends_clause = re.search(r"(?:[a-z]{3}|[\d)])\.\s*\Z|[a-z]-\s*\Z", line) is not None
    signs = len(_GRAMMAR.findall(line)) + ends_clause + (plain > 3 and 2 * plain >= len(words))
    return len(line) > _LONGEST_ROW or signs > 1 or _LIST.search(line) is not None


def _find_breaks(lines: Sequence[str]) -> Iterator[bool]:
    """Prose and captions end a table. Under a header, a row with a code may be a little wordy."""
    in_table = False
    for line in lines:
        is_break = is_prose(line)
        if is_break and in_table and len(line) <= _LONGEST_ROW and not line.rstrip().endswith("."):
            is_break = len(_GRAMMAR.findall(line)) > 2 or not _MIXED_CODE.search(line)
        is_break = is_break or _CAPTION.match(line) is not None
        if is_break or not in_table:
            in_table = not is_break and headings.heads_ids(line) and headings.heads_places(line)
        yield is_break


def _shape(code: str) -> str:
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", code))


@dataclass(frozen=True, eq=False)
class _Block:
    """Lines with no prose among them. `ids` has, by line, the spans of one column's codes."""

    rows: range
    ids: dict[int, list[tuple[int, int]]]
    header: str
    setting: Setting


class Lines:
    def __init__(self, text: str, hits: Sequence[Hit]) -> None:
        self._text, self._counts = text, Counter(hit.samples for hit in hits if hit.is_weak)
        self.lines = text.splitlines(keepends=True)
        self._starts = [0, *accumulate(map(len, self.lines))]
        self._runs: dict[int, range] = {}
        is_break = list(_find_breaks(self.lines))
        for broken, numbers in groupby(range(len(self.lines)), is_break.__getitem__):
            run = list(numbers)
            self._runs |= {} if broken else dict.fromkeys(run, range(run[0], run[-1] + 1))
        self._hits: dict[int, list[Hit]] = {}
        for hit in hits:
            self._hits.setdefault(self._line_of(hit), []).append(hit)
        self._block, self._survey = cache(self._find_block), cache(self._survey_lines)
        self._words = cache(self._join_chunks)

    def _line_of(self, hit: Hit) -> int:
        return bisect_right(self._starts, hit.start) - 1

    def clue(self, hit: Hit, scene: Scene) -> Clue | None:
        if (i := self._line_of(hit)) not in self._runs:
            return None
        start, end = hit.start - self._starts[i], hit.end - self._starts[i]
        shape = None if hit.is_accession else _shape(self.lines[i][start:end])
        block = self._block(self._runs[i], shape, scene)
        if not block.header and len(block.ids) < _FEWEST_ROWS:  # a line of a paragraph, then
            return None
        if hit.is_weak and not (block.header and self._stands_out(hit)):
            return None
        province = self._province_above(i, block, scene)
        kind, quote = headings.kind_asked(block.header), " ".join(self.lines[i].split())
        if text := self._own_text(i, start, block, scene, province):
            trust = 0.9 if block.header else 0.8
            return Clue("article_table", quote, trust, (Part(text, kind),), block.setting, province)
        # The tips of a tree have no header, and do not share their neighbours' places.
        if block.header and (donors := self._borrow(i, block, scene)):
            text = " ".join(self._words(k, block) for k in donors)
            quote = f"{quote} [{' '.join(' '.join(self.lines[k] for k in donors).split())}]"
            return Clue("article_table", quote, 0.7, (Part(text, kind),), block.setting, province)
        return None

    def _stands_out(self, hit: Hit) -> bool:
        """A weak name counts at the start of a line, or as a number that occurs only once."""
        i = self._line_of(hit)
        before, name = self.lines[i][: hit.start - self._starts[i]], self._text[hit.start : hit.end]
        is_serial = re.fullmatch(r"(?!19..$|20..$)\d{3,}", name) is not None
        return not before.strip() or (is_serial and self._counts[hit.samples] == 1)

    def _find_block(self, run: range, shape: str | None, scene: Scene) -> _Block:
        ids = {i: spans for i in run if (spans := self._id_spans(i, shape))}
        known = (i for i in ids if shape is None or i in self._hits or len(self.lines[i]) > 20)
        top = next(known, run.start)
        heads = [i for i in range(run.start, top) if self._is_heading(i, scene)]
        rows = range(heads[-1] + 1 if heads else run.start, run.stop)
        header = " ".join(self.lines[i] for i in heads)
        above = "".join(self.lines[max(0, run.start - 3) : heads[0] if heads else run.start])
        caption = above[found.start() :] if (found := _CAPTION.search(above)) else ""
        kind = headings.kind_asked(header)
        peers = [(Part(_CITATION.sub(";", self.lines[i]), kind),) for i in rows]
        ids = {i: spans for i, spans in ids.items() if i in rows}
        return _Block(rows, ids, header, Setting(caption, peers, running=True))

    def _is_heading(self, i: int, scene: Scene) -> bool:
        line = self.lines[i]
        is_worded = headings.heads_ids(line) or headings.heads_places(line)
        return is_worded and not re.search(r"\d\d", line) and not scene.is_place(line)

    def _id_spans(self, i: int, shape: str | None) -> list[tuple[int, int]]:
        """Codes like the one at hand, also those of records that the user does not have."""
        line, offset = self.lines[i], self._starts[i]
        if shape is None:
            return [match.span() for match in ACCESSION.finditer(line)]
        names = (hit for hit in self._hits.get(i, ()) if not hit.is_accession)
        spans = [
            (h.start - offset, h.end - offset)
            for h in names
            if not h.is_weak or self._stands_out(h)
        ]
        for code in _CODE.finditer(line):
            is_new = not any(start < code.end() and code.start() < end for start, end in spans)
            if (
                is_new
                and shape != "9"
                and _shape(code[0]) == shape
                and not ACCESSION.match(code[0])
            ):
                spans.append(code.span())
        return sorted(spans)

    def _chunks(self, i: int, block: _Block) -> list[str]:
        """The text before, between and after the line's codes."""
        edges = [0, *(edge for span in block.ids.get(i, ()) for edge in span), len(self.lines[i])]
        cuts = zip(edges[::2], edges[1::2], strict=True)
        chunks = [_CITATION.sub(";", self.lines[i][start:end]).strip() for start, end in cuts]
        # A strain's name speaks of the place only where no column does.
        has_column = headings.heads_places(block.header)
        return [_STRAIN.sub(";", chunk) for chunk in chunks] if has_column else chunks

    def _join_chunks(self, i: int, block: _Block) -> str:
        return "; ".join(filter(None, self._chunks(i, block)))

    def _is_place(
        self, text: str, block: _Block, scene: Scene, province: str | None = None
    ) -> bool:
        """With no heading that promises places, "PA" is a gene and "Bos" a genus."""
        found = scene.glance(text, province)
        if found is None or headings.heads_places(block.header):
            return found is not None
        entry, score = found
        is_known = entry.prominence >= 4 or entry.kind == "admin2" or score > 0.75
        return is_known and entry.match != Match.CODE

    def _own_text(
        self, i: int, start: int, block: _Block, scene: Scene, province: str | None
    ) -> str | None:
        """The line's words; or this code's share of them, where several rows ran into one line."""
        chunks = self._chunks(i, block)
        placed = [
            k for k, chunk in enumerate(chunks) if self._is_place(chunk, block, scene, province)
        ]
        if not placed:
            return None
        if len(chunks) <= 2:
            return self._words(i, block)
        before = sum(end <= start for _, end in block.ids[i])  # the chunk before this code
        step, k = (-1, before) if placed[0] == 0 else (1, before + 1)
        if len(placed) == 1 and not any(
            map(_name_words, chunks[: placed[0]] + chunks[placed[0] + 1 :])
        ):
            return chunks[placed[0]]
        while 0 <= k < len(chunks) and k not in placed and not _name_words(chunks[k]):
            k += step
        return chunks[k] if k in placed else None

    def _province_above(self, i: int, block: _Block, scene: Scene) -> str | None:
        """A province that is written once, over or beside the first of its districts."""
        if not block.header or scene.province_in(self._words(i, block)):
            return None
        above = (
            self._words(k, block) for k in range(i - 1, max(block.rows.start, i - 200) - 1, -1)
        )
        return next(filter(None, map(scene.province_in, above)), None)

    def _borrow(self, i: int, block: _Block, scene: Scene) -> list[int]:
        """The lines with the place of a row that wraps, or whose place spans several rows."""

        def cell(lines: range) -> list[int]:
            found = sorted(k for k in takewhile(lambda k: k not in block.ids, lines) if k in placed)
            return found if len(found) <= _MOST_LINES_IN_CELL else []

        if i not in block.ids or _UNKNOWN.search(self.lines[i]):
            return []
        placed, doubtful = self._survey(block, scene)
        first = next(iter(block.ids))
        if placed.isdisjoint(range(block.rows.start, first + 1)):  # so places follow their codes
            last = max(takewhile(block.ids.__contains__, range(i, block.rows.stop)))
            return cell(range(last + 1, block.rows.stop))
        may_wrap = first in placed and len(self.lines[i].split()) > 1
        if may_wrap and (wrapped := cell(range(i + 1, i + 2))):
            return wrapped
        above = range(i, block.rows.start - 1, -1)
        k = next((k for k in above if k in placed or k in doubtful), None)
        if k is None or k in doubtful:
            return []
        if k not in block.ids:
            return cell(range(k, block.rows.start - 1, -1))
        # Only a column with many gaps has cells that span rows.
        return [k] if 4 * len(placed & block.ids.keys()) <= 3 * len(block.ids) else []

    def _survey_lines(self, block: _Block, scene: Scene) -> tuple[set[int], set[int]]:
        """The lines with a place, and those with a name that may be a village which we lack.

        A host's name is none such, since it recurs beside known places.
        """
        words = {i: self._words(i, block) for i in block.rows}
        placed = {i for i in block.rows if self._is_place(words[i], block, scene)}
        known = scene.finder.common.union(*(_name_words(words[i]) for i in placed))
        return placed, {
            i
            for i in block.rows
            if i not in placed and (_name_words(words[i]) - known or _FIELD.search(self.lines[i]))
        }


def _name_words(text: str) -> set[str]:
    """Capitalised words that are not part of a code."""
    words = re.findall(r"(?<![\w/-])[^\W\d_]{3,}(?![\w/])", text)
    return {name_key(word) for word in words if word.istitle()} - COMMON - set(GENERIC)
