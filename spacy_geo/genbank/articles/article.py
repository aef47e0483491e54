"""One article with its supplements, and the clues that it has for each record."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from pathlib import PurePath

from ...readers.article import TITLE
from ...readers.record import Record, Section
from ...readers.suppliers import mark_suppliers
from ...words import sentence_starts
from .clues import Clue, Scene
from .grids import Find, Grid, split_grids
from .identifiers import Hit
from .lines import Lines, is_prose
from .sentences import Sentence, Span, sentence_clue, site_clue, tells_of_sampling

Tagger = Callable[[str], Sequence[Span]]
SceneOf = Callable[[int], Scene]
_BACKGROUND = ("introduction", "background", "discussion", "conclusion", "acknowledg", "fund")
_LONGEST_SAMPLING_SENTENCE = 800


class Document:
    """One file's text. The toponym model reads it only if a record needs that."""

    def __init__(self, record: Record, tag: Tagger) -> None:
        self.record, self.tag = record, tag
        self.name = PurePath(record.source).name
        sections = record.sections or (Section("", 0, len(record.text)),)
        self.grids = [
            grid
            for section in sections
            if section.rows
            for grid in split_grids(section.rows, self._caption(section))
        ]
        self._prose = [section for section in sections if not section.rows]

    def _caption(self, table: Section) -> str:
        """A spreadsheet has only its sheet's name."""
        caption, gap, _ = self.record.text[table.start : table.end].partition("\n\n")
        return caption if gap and "\n" not in caption else table.title.rpartition(" > ")[2]

    @cached_property
    def sentences(self) -> list[tuple[int, Section, Sentence]]:
        """With their offsets."""
        found = []
        for section in self._prose:
            text = self.record.text[section.start : section.end]
            named = sorted(self.tag(text))
            toponyms = [
                s for s, sells in zip(named, mark_suppliers(text, named), strict=True) if not sells
            ]
            whole = Sentence(text, toponyms)
            for start, end in pairwise([*sentence_starts(text), len(text)]):
                found.append((section.start + start, section, whole.cut(start, end)))
        return found

    def prose_clues(self, find: Find, scene_of: SceneOf) -> Iterator[tuple[int, Clue]]:
        hits = [
            hit._replace(start=hit.start + section.start, end=hit.end + section.start)
            for section in self._prose
            for hit in find(self.record.text[section.start : section.end])
        ]
        hits.sort()
        lines = Lines(self.record.text, hits) if hits else None
        for hit in hits:
            by_scene = defaultdict(list)
            for sample in hit.samples:
                by_scene[scene_of(sample)].append(sample)
            for scene, samples in by_scene.items():
                if clue := (lines and lines.clue(hit, scene)) or self._sentence_clue(hit, hits):
                    yield from ((sample, clue) for sample in samples)

    def _sentence_clue(self, hit: Hit, hits: Sequence[Hit]) -> Clue | None:
        at = bisect_right(self.sentences, hit.start, key=lambda found: found[0]) - 1
        start, _, whole = self.sentences[at]
        skipped, sentence = whole.around(hit.start - start, hit.end - start)
        start, text = start + skipped, sentence.text
        # A table has no full stops, and so runs into the sentence before or after it.
        line, lines = text.count("\n", 0, hit.start - start), text.split("\n")
        if len(lines) > 3 and not any(map(is_prose, lines[max(0, line - 1) : line + 1])):
            return None
        inside = hits[bisect_left(hits, (start,)) : bisect_left(hits, (start + len(text),))]
        own, *others = (
            h._replace(start=h.start - start, end=h.end - start) for h in (hit, *inside)
        )
        return sentence_clue(sentence, own, others)


class Article:
    def __init__(self, records: Sequence[Record], tag: Tagger) -> None:
        self.documents = [Document(record, tag) for record in records]

    def toponyms(self) -> Iterator[str]:
        for document in self.documents:
            for _, _, sentence in document.sentences:
                yield from sentence.site_names()

    def clues(self, find: Find, scene_of: SceneOf) -> Iterator[tuple[int, Document, Clue]]:
        """Each clue with its record's position in the input, and the file that it is from."""
        for document in self.documents:
            for grid in document.grids:
                for row, hit in grid.find(find):
                    for sample in hit.samples:
                        if found := self._row_clue(document, grid, row, scene_of(sample)):
                            yield sample, *found
            for sample, clue in document.prose_clues(find, scene_of):
                yield sample, document, clue

    def _row_clue(
        self, document: Document, grid: Grid, row: int, scene: Scene
    ) -> tuple[Document, Clue] | None:
        """From the row; or from one in another table, with the same isolate or site code; or
        else from the caption."""
        own = grid.clue(row, scene)
        if own and (own.point or scene.read(own, None)):
            return document, own
        for key in sorted(grid.keys(row)):
            linked = [found for found in self._rows_by_key[key] if found[1] is not grid]
            if len(linked) == 1 and (clue := linked[0][1].clue(linked[0][2], scene)):
                quote = f"{grid.quote(row)} → {clue.quote}"
                return linked[0][0], replace(clue, quote=quote, trust=0.9 * clue.trust)
        if own:
            return document, own
        caption = Sentence(grid.caption, document.tag(grid.caption))
        if not grid.has_places(scene) and (sites := tuple(caption.site_names())):
            quote = f"{grid.quote(row)} [{caption.quote()}]"
            return document, Clue("article_table", quote, 0.6, sites=sites)
        return None

    @cached_property
    def _rows_by_key(self) -> dict[str, list[tuple[Document, Grid, int]]]:
        rows = defaultdict(list)
        for document in self.documents:
            for grid in document.grids:
                for row in range(len(grid.rows)):
                    for key in grid.keys(row):
                        rows[key].append((document, grid, row))
        return rows

    @cached_property
    def site(self) -> tuple[Document, Clue] | None:
        """Where the study took its samples."""
        for document in self.documents:
            sampling = [
                sentence
                for _, section, sentence in document.sentences
                if len(sentence.text) <= _LONGEST_SAMPLING_SENTENCE
                and not any(word in section.title.lower() for word in _BACKGROUND)
                and tells_of_sampling(sentence.text)
            ]
            title = [found for _, section, found in document.sentences if section.title == TITLE]
            if clue := site_clue([*sampling, *title]):
                return document, clue
        return None
