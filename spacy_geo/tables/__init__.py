"""Users' CSV, TSV and xlsx files, as people and spreadsheets save them."""

import csv
import gzip
import io
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from ..geodesy import parse_point
from .workbook import read_workbook

MAX_ROW = 25_000_000  # characters
MAX_LINES = 2_000_000  # from one record to the next; Excel may write a million empty rows
TOO_MANY_LINES = f"more than the limit of {MAX_LINES:,} lines from one record to the next"
NOT_UTF8 = "not UTF-8 text. Save the file as UTF-8."
POINT_COLUMNS = {
    "name": ("name", "site", "sitename", "place", "placename", "city", "locality"),
    "lat": ("lat", "latitude", "decimallatitude"),
    "lon": ("lon", "longitude", "lng", "long", "decimallongitude"),
}
_HEADER_WITHIN = 50  # rows; a title or notes may stand above it
_MAX_HEADER = 100_000  # characters
_DELIMITERS = "\t,;|"
_NO_DELIMITER = "\x1f"  # in a table of one column, a comma is text
_UNDECODED = re.compile("[\udc80-\udcff]")

IsHeader = Callable[[list[str]], bool]  # is given a row's `plain_names`


class Row(NamedTuple):
    line: int
    cells: list[str]
    error: str = ""  # why the cells cannot be trusted


class NoHeader(ValueError):
    """No row near the top has the columns asked for. `columns` are the likeliest header's."""

    def __init__(self, message: str, columns: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.columns = columns


def list_columns(cells: Sequence[str]) -> str:
    names = ", ".join(repr(cell[:40]) for cell in cells[:12]) + ", ..." * (len(cells) > 12)
    return f"It has {names}." if names else "It is empty."


def plain_names(cells: Iterable[str]) -> list[str]:
    """Column names without letter case, spaces and punctuation."""
    return [re.sub(r"[\W_]", "", cell).casefold() for cell in cells]


def is_undecoded(line: str) -> bool:
    """Whether a line read with "surrogateescape" had bytes that are not UTF-8."""
    return not line.isascii() and _UNDECODED.search(line) is not None


def read_sheets(
    file: IO[bytes], is_workbook: bool, is_header: IsHeader = any
) -> Iterator[tuple[str, Iterator[Row]]]:
    """Each sheet's name and filled rows. A text file is one sheet, split so as to give a header."""
    if is_workbook:
        for name, rows in read_workbook(file):
            yield name, (Row(line, cells) for line, cells in rows if _is_filled(cells))
    else:
        yield "", _read_delimited(file, is_header)


def from_header(rows: Iterator[Row], is_header: IsHeader) -> Iterator[Row]:
    """The header, then the rows under it, each as wide as it is."""
    head = list(islice(rows, _HEADER_WITHIN))
    if (found := _find_header([row.cells for row in head], is_header)) is None:
        widest = max((row.cells for row in head), key=_count_names, default=[])
        raise NoHeader(list_columns(widest), widest)
    header = head[found]
    if header.error:
        raise ValueError(f"line {header.line}: {header.error}")
    yield header
    width = len(header.cells)
    for line, cells, error in chain(head[found + 1 :], rows):
        if _is_filled(cells[width:]):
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


def _is_filled(cells: Iterable[str]) -> bool:
    return any(map(str.strip, cells))


def _count_names(cells: Iterable[str]) -> int:
    return len({cell for cell in cells if cell.strip()})


def _find_header(rows: list[list[str]], is_header: IsHeader) -> int | None:
    """A row of one name may be a title that happens to be a column's name, so it comes last."""
    found = [i for i, cells in enumerate(rows) if is_header(plain_names(c[:200] for c in cells))]
    best = min(found, key=lambda i: _count_names(rows[i]) < 2, default=None)
    if best and (width := _count_names(rows[best])) > 1:
        # A value may be spelt like the column: then rows like it stand above, or it comes again.
        alike = sum(_count_names(cells) >= width for cells in rows[:best])
        if alike > 2 or (alike and any(i > best and rows[i] != rows[best] for i in found)):
            return None
    return best


def _read_delimited(file: IO[bytes], is_header: IsHeader) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW))
    lines = _read_lines(io.TextIOWrapper(file, "utf-8-sig", "surrogateescape", newline=""))
    head, size = [], 0
    for line in lines:
        head.append(line)
        if len(head) == _HEADER_WITHIN or (size := size + len(line)) > MAX_ROW:
            break
    if head and "\0" in head[0]:
        raise ValueError(NOT_UTF8)
    delimiter, header = _choose_delimiter([line[:_MAX_HEADER] for line in head], is_header)
    filled = 0
    for row in _split_rows(chain(head, lines), delimiter, header):
        if _is_filled(row.cells):
            filled = row.line
            yield row
        elif row.line - filled > MAX_LINES:
            raise ValueError(TOO_MANY_LINES)


def _read_lines(text: IO[str]) -> Iterator[str]:
    while line := text.readline(MAX_ROW):
        if len(line) == MAX_ROW:
            raise ValueError(f"a line is longer than the limit of {MAX_ROW:,} characters")
        yield line


def _choose_delimiter(head: list[str], is_header: IsHeader) -> tuple[str, list[str]]:
    """The delimiter that gives a header or, with none to look for, the most even rows."""
    choices = []
    for delimiter in _DELIMITERS:
        rows = [next(csv.reader([line], delimiter=delimiter), []) for line in head]
        found = None if is_header is any else _find_header(rows, is_header)
        header = [] if found is None else rows[found]
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        choices.append(((len(header), max(widths.values(), default=0)), delimiter, header))
    _, delimiter, header = max(choices, key=lambda choice: choice[0])
    return _NO_DELIMITER if len(header) == 1 else delimiter, header


def _split_rows(lines: Iterator[str], delimiter: str, header: list[str]) -> Iterator[Row]:
    """A quotation mark that is never closed costs its own row at most. In TSV it is text."""
    is_spaced = delimiter != "\t" and any(cell.startswith(" ") for cell in header[1:])
    again: list[str] = []  # lines that an open quotation mark took by mistake, last first
    taken: list[str] = []

    def take() -> Iterator[str]:
        size = 0
        while size < MAX_ROW and (line := again.pop() if again else next(lines, "")):
            if len(taken) > MAX_LINES:
                raise ValueError(TOO_MANY_LINES)
            taken.append(line)
            size += len(line)
            yield line

    def parse(source: Iterable[str], strict: bool) -> list[str]:
        rows = csv.reader(source, delimiter=delimiter, skipinitialspace=is_spaced, strict=strict)
        return next(rows, [])

    number, reread = 1, 0
    while line := again.pop() if again else next(lines, ""):
        if '"' not in line and not is_spaced and not is_undecoded(line):
            yield Row(number, line.rstrip("\r\n").split(delimiter))
            number += 1
            continue
        again.append(line)
        error = ""
        try:
            cells = parse(take(), strict=True)
            if len(taken) > 1 and all(0 < line.count("\t") == len(header) - 1 for line in taken):
                raise csv.Error("each of these lines is a whole row")
        except csv.Error as fault:
            if delimiter in ("\t", _NO_DELIMITER):
                cells = taken[0].rstrip("\r\n").split(delimiter)
            else:
                cells = parse(taken[:1], strict=False)
                if len(taken) > 1 or "end of data" in str(fault):
                    error = "a quotation mark is not closed"
            if (reread := reread + len(taken)) > MAX_LINES + 10 * number:
                raise ValueError(
                    f"line {number}: too many quotation marks are not closed"
                ) from fault
            again += taken[:0:-1]
            del taken[1:]
        if any(map(is_undecoded, taken)):
            cells, error = [_UNDECODED.sub("\ufffd", cell) for cell in cells], NOT_UTF8
        yield Row(number, cells, error)
        number += len(taken)
        taken.clear()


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
