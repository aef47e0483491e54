"""Clues from tables that kept their cells: JATS, CSV and xlsx."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise, zip_longest

from ..mentions import Part
from ..points import Point, read_point
from ..strains import read_strain
from ..vocabulary import is_missing
from . import headings
from .clues import Clue, Parts, Scene, Setting
from .identifiers import ACCESSION, Hit

Row = Sequence[str]
Find = Callable[[str], Iterable[Hit]]
_DITTO = re.compile(r"[\"〃″”“]|''|,,|ditto|do\.|id\.|idem|ibid\.?|same(?: as above)?", re.I)
_MOST_HEADER_ROWS = 12
_MOST_QUOTED_CELLS = 12


def split_grids(rows: Sequence[Row], caption: str) -> list["Grid"]:
    """Upright tables, from one that may lie on its side, or be set in several blocks."""
    cells = [[" ".join(cell.split()) for cell in row] for row in rows]
    columns = list(zip_longest(*filter(any, cells), fillvalue=""))
    upright: list[Row] = list(zip(*columns, strict=True))
    if columns and _is_header(columns[0]) and not any(map(_is_header, upright[:_MOST_HEADER_ROWS])):
        upright = list(columns)
    starts = [i for i, row in enumerate(upright) if _is_header(row) and not _has_digits(row)]
    # Under a new header, after rows of data, another table begins.
    cuts = [i for before, i in pairwise(starts) if any(map(_has_digits, upright[before:i]))]
    return [
        Grid([row[left : left + width] for row in table], caption)
        for top, bottom in pairwise([0, *cuts, len(upright)])
        if (table := upright[top:bottom])
        for width in [_block_width(next(filter(_is_header, table), table[0]))]
        for left in range(0, len(table[0]), width)
    ]


def _is_header(row: Row) -> bool:
    worded = [cell for cell in row if len(cell) < 60 and not _has_digits([cell])]
    ids, places = (
        set(filter(heads, worded)) for heads in (headings.heads_ids, headings.heads_places)
    )
    return bool(ids and places and len(ids | places) > 1) and not any(map(ACCESSION.match, row))


def _has_digits(row: Row) -> bool:
    return any(re.search(r"\d", cell) for cell in row)


def _count_header_rows(rows: Sequence[Row]) -> int:
    """Data starts at the first row with a digit, but the top header may have some, as in "ORF1"."""
    wide = [i for i, row in enumerate(rows[:_MOST_HEADER_ROWS]) if not _lone_cell(row)]
    if wide and _is_header(rows[wide[0]]):
        return next((i for i in wide[1:] if _has_digits(rows[i])), wide[0] + 1)
    return next((i for i in wide if _has_digits(rows[i])), wide[0] + 1 if wide else 0)


def _block_width(header: Row) -> int:
    """A header of "Isolate, Site, Isolate, Site" is that of a table of two columns."""
    first = next((i for i in range(2, len(header)) if header[i] == header[0] != header[i - 1]), 0)
    repeats = (
        first and header[0] and all(a == b for a, b in zip(header, header[first:], strict=False))
    )
    return first if repeats else len(header)


def _lone_cell(row: Row) -> str | None:
    cells = set(filter(None, row))
    return cells.pop() if len(cells) == 1 and len(row) > 1 else None


class Grid:
    def __init__(self, rows: Sequence[Row], caption: str) -> None:
        header = [row for row in rows[: _count_header_rows(rows)] if not _lone_cell(row)]
        start = rows.index(header[-1]) + 1 if header else 0
        titles = filter(None, map(_lone_cell, rows[:start]))
        self.caption = " ".join([caption, *titles]).strip()
        self.headings = [
            " ".join(dict.fromkeys(row[j] for row in header)) for j in range(len(rows[0]))
        ]
        self.rows: list[Row] = []
        self._groups: list[str] = []  # for each row, the one above it that runs across the table
        group = ""
        for row in rows[start:]:
            lone = _lone_cell(row)
            if lone and not re.search(r"^\d+$|\d{5}|[^\W\d]\d|\d[^\W\d]|[-_/]\d", lone):
                group = lone
            else:
                self.rows.append(row)
                self._groups.append(group)
        self._layout = cache(self._lay_out)

    def find(self, find: Find) -> Iterator[tuple[int, Hit]]:
        """The rows that name records."""
        for j, heading in enumerate(self.headings):
            if headings.heads_others(heading):
                continue
            takes_weak = headings.heads_ids(heading) and not headings.heads_places(heading)
            for i, row in enumerate(self.rows):
                for hit in find(row[j]) if row[j] else ():
                    if not hit.is_weak or (
                        takes_weak and hit.end - hit.start == len(row[j].strip("#*†‡"))
                    ):
                        yield i, hit

    def keys(self, i: int) -> set[str]:
        """The row's own codes, by which another table may go on about it."""
        return {
            cell
            for cell, heading in zip(self.rows[i], self.headings, strict=True)
            if (headings.heads_ids(heading) or headings.heads_places(heading))
            and not headings.heads_others(heading)
            and re.fullmatch(r"(?=.*\d)(?=.*[A-Za-z])\S+", cell)
        }

    def quote(self, i: int, parts: Parts = ()) -> str:
        cells = list(dict.fromkeys(filter(None, self.rows[i])))
        if len(cells) > _MOST_QUOTED_CELLS:
            kept = {*self.keys(i), *(part.text for part in parts), cells[0]}
            cells = [cell for cell in cells if cell in kept or ACCESSION.match(cell)]
        above = [f"[{part.text}]" for part in parts if part.text not in cells]
        return " | ".join([*above, *cells])

    def has_places(self, scene: Scene) -> bool:
        return any(self._layout(scene)[0].peers)

    def clue(self, i: int, scene: Scene) -> Clue | None:
        setting, points = self._layout(scene)
        parts = setting.peers[i]
        if not parts and not points[i]:
            territory, atlas = scene.finder.territory, scene.finder.atlas
            named = (
                read_strain(key, territory, atlas) for key in sorted(self.keys(i)) if "/" in key
            )
            if found := next(filter(None, named), None):
                names = filter(None, (found.entry.name, found.entry.admin1))
                return Clue(
                    "article_table", self.quote(i), 0.7, tuple(map(Part, dict.fromkeys(names)))
                )
            return None
        trust = 0.95 if all(part.text in self.rows[i] for part in parts) else 0.85
        return Clue("article_table", self.quote(i, parts), trust, parts, setting, point=points[i])

    def _lay_out(self, scene: Scene) -> tuple[Setting, list[Point | None]]:
        columns = [j for j in range(len(self.headings)) if self._holds_places(j, scene)]
        filled: list[list[str]] = []
        for j in columns:
            filled.append(self._fill_down(j, [k for k in columns if k < j]))
        kinds = [headings.kind_asked(self.headings[j]) for j in columns]
        peers = []
        for i, group in enumerate(self._groups):
            cells = [Part(column[i], kind) for column, kind in zip(filled, kinds, strict=True)]
            cells += [Part(group)] if group and scene.glance(group) else []
            peers.append(tuple(dict.fromkeys(cell for cell in cells if not is_missing(cell.text))))
        return Setting(self.caption, peers), self._points()

    def _holds_places(self, j: int, scene: Scene) -> bool:
        """By its heading, or else because most of its cells name places."""
        heading = self.headings[j]
        if headings.heads_others(heading) or headings.heads_axis(heading):
            return False
        if headings.heads_places(heading) and not headings.heads_no_site(heading):
            return True
        if headings.heads_no_site(heading) and not re.search("/|,| and ", heading):
            return False
        cells = list({row[j]: None for row in self.rows if not is_missing(row[j])})[:50]
        names = [cell for cell in cells if not re.search(r"\d", cell) or ", " in cell]
        return 2 * sum(map(scene.is_place, names)) > len(cells)

    def _fill_down(self, j: int, wider: Sequence[int]) -> list[str]:
        """A blank repeats the cell above only in a column that writes each value once."""
        cells = [row[j] for row in self.rows]
        written = [cell for cell in cells if cell and not _DITTO.fullmatch(cell)]
        is_sparse = 4 * cells.count("") >= len(cells) and all(a != b for a, b in pairwise(written))
        for i in range(1, len(cells)):
            above, row = self.rows[i - 1], self.rows[i]
            goes_on = self._groups[i] == self._groups[i - 1] and all(
                row[k] in ("", above[k]) for k in wider
            )
            if _DITTO.fullmatch(cells[i]) or (is_sparse and goes_on and not cells[i]):
                cells[i] = cells[i - 1]
        return cells

    def _points(self) -> list[Point | None]:
        at = {headings.heads_axis(heading): j for j, heading in enumerate(self.headings)}
        axes = ["lat", "lon"] if {"lat", "lon"} <= set(at) else ["both"] * ("both" in at)
        # "Latitude (°S)" gives the sign that its cells lack.
        marks = [re.search(r"[(°]\s*([NSEW])\s*\)?\Z", self.headings[at[axis]]) for axis in axes]
        letters = [mark[1] if mark and all(marks) else "" for mark in marks]
        columns = [self._fill_down(at[axis], ()) for axis in axes]
        return [
            read_point(
                "; ".join(cells[i] + letter for cells, letter in zip(columns, letters, strict=True))
            )
            for i in range(len(self.rows))
        ]
