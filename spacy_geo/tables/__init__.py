"""Users' CSV, TSV and xlsx files, as people and spreadsheets save them."""

import gzip
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from ..geodesy import parse_point
from .delimited import read_delimited
from .header import HEADER_WITHIN, IsHeader, Row, count_names, find_header, is_filled, plain_names
from .workbook import read_workbook

POINT_COLUMNS = {
    "name": ("name", "site", "sitename", "place", "placename", "city", "locality"),
    "lat": ("lat", "latitude", "decimallatitude"),
    "lon": ("lon", "longitude", "lng", "long", "decimallongitude"),
}


class NoHeader(ValueError):
    """No row near the top has the columns asked for. `columns` are the likeliest header's."""

    def __init__(self, message: str, columns: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.columns = columns


def list_columns(cells: Sequence[str]) -> str:
    names = ", ".join(repr(cell[:40]) for cell in cells[:12]) + ", ..." * (len(cells) > 12)
    return f"It has {names}." if names else "It is empty."


def read_sheets(
    file: IO[bytes], is_workbook: bool, is_header: IsHeader = any
) -> Iterator[tuple[str, Iterator[Row]]]:
    """Each sheet's name and filled rows. A text file is one sheet, split so as to give a header."""
    if is_workbook:
        for name, rows in read_workbook(file):
            yield name, (Row(line, cells) for line, cells in rows if is_filled(cells))
    else:
        yield "", read_delimited(file, is_header)


def from_header(rows: Iterator[Row], is_header: IsHeader) -> Iterator[Row]:
    """The header, then the rows under it, each as wide as it is."""
    head = list(islice(rows, HEADER_WITHIN))
    if (found := find_header([row.cells for row in head], is_header)) is None:
        widest = max((row.cells for row in head), key=count_names, default=[])
        raise NoHeader(list_columns(widest), widest)
    header = head[found]
    if header.error:
        raise ValueError(f"line {header.line}: {header.error}")
    yield header
    width = len(header.cells)
    for line, cells, error in chain(head[found + 1 :], rows):
        if is_filled(cells[width:]):
            error = error or f"it has more cells than the header's {width}"
        if cells != header.cells:  # as it is where files were joined
            yield Row(line, cells[:width] + [""] * (width - len(cells)), error)


def read_rows(path: Path, is_header: IsHeader) -> Iterator[Row]:
    """A file's header and rows, with cells as written. Sheets with the same header are joined."""
    name = path.name.lower()
    opener: Any = gzip.open if name.endswith(".gz") else open
    header, missing = None, NoHeader(list_columns([]))
    try:
        with opener(path, "rb") as file:
            is_workbook = name.removesuffix(".gz").endswith((".xlsx", ".xlsm"))
            for sheet, filled in read_sheets(file, is_workbook, is_header):
                try:
                    first = next(rows := from_header(filled, is_header))
                except NoHeader as error:
                    missing = error
                    continue
                if header is None:
                    yield (header := first)
                elif first.cells != header.cells:
                    raise ValueError(f"the sheet {sheet!r} has other columns. Save it separately.")
                yield from rows
    except (ValueError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"{path}: {error}") from error
    if header is None:
        raise NoHeader(f"{path} has no header with the columns needed. {missing}")


def read_table(
    path: Path, required: Mapping[str, Sequence[str]], optional: Mapping[str, Sequence[str]]
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each filled row's line number and cells. Columns are given with their spellings.

    A row whose cells do not fit the header has the reason under the key "error".
    """
    rows = read_rows(path, lambda names: all(set(names) & set(s) for s in required.values()))
    try:
        header = plain_names(next(rows).cells)
    except NoHeader as error:
        raise NoHeader(f"{error} It needs the columns {', '.join(required)}.") from error
    columns = {}
    for key, spellings in {**required, **optional}.items():
        if spelling := next((spelling for spelling in spellings if spelling in header), None):
            if header.count(spelling) > 1:
                raise ValueError(f"{path} has more than one column called {spelling!r}")
            columns[key] = header.index(spelling)
    for line, cells, fault in rows:
        found = {key: " ".join(cells[i].split()) for key, i in columns.items()}
        yield line, {**found, "error": fault} if fault else found


def read_named_point(row: Mapping[str, str]) -> tuple[str, float, float]:
    """The name and point of a row with POINT_COLUMNS. In degrees a comma can only be decimal."""
    if "error" in row or not row["name"]:
        raise ValueError(row.get("error", "it has no name"))
    lat, lon = (row[key].replace(",", ".").replace("−", "-").rstrip("°") for key in ("lat", "lon"))
    return row["name"], *parse_point(lat, lon)


def read_count(cell: str) -> int:
    """A whole number, with or without separators between its thousands. Empty means 0."""
    if re.fullmatch(r"\d{1,3}(?:[ ,.']\d{3})+|\d*", cell):
        return int(re.sub(r"\D", "", cell) or 0)
    if whole := re.fullmatch(r"(\d+)[.,]0+", cell):
        return int(whole[1])
    raise ValueError(f"{cell!r} must be a whole number")
