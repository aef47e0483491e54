"""The cells of an xlsx workbook, as text."""

import datetime
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

MAX_CELLS = 5_000_000  # in one document's tables, a merged cell counting for each that it covers
MAX_WORKBOOK_BYTES = 500_000_000  # unpacked
MAX_RATIO, MAX_SLACK_BYTES = 200, 128_000_000  # n bytes may unpack to n * ratio + slack
TOO_MANY_CELLS = f"its tables have more than the limit of {MAX_CELLS:,} cells"
_MAX_ROWS = 1_048_576  # Excel's own
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})["']""")
_ESCAPED_CONTROL = re.compile(r"_x00([01][0-9A-F])_")


def read_workbook(file: IO[bytes]) -> Iterator[tuple[str, Iterator[tuple[int, list[str]]]]]:
    """Each sheet's name and numbered rows. A merged cell stands in each place that it covers."""
    import openpyxl

    with _reading():
        members = zipfile.ZipFile(file).infolist()
    packed = sum(member.compress_size for member in members)
    limit = min(MAX_WORKBOOK_BYTES, packed * MAX_RATIO + MAX_SLACK_BYTES)
    if sum(member.file_size for member in members) > limit:
        raise ValueError(f"it unpacks to more than the limit of {limit:,} bytes. Save it as CSV.")
    with _reading(), warnings.catch_warnings(action="ignore"):  # of styles, which we do not read
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    for sheet in book.worksheets:
        yield sheet.title, _read_sheet(sheet)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl passes on whatever a damaged part makes Python raise
        raise ValueError(f"not an xlsx workbook that can be read: {error}") from error


def _read_sheet(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    merges = _read_merges(sheet)
    sheet.reset_dimensions()  # some programs state them wrongly
    below: dict[int, dict[int, str]] = defaultdict(dict)  # merged cells' text by row and column
    with _reading():
        for number, values in enumerate(sheet.iter_rows(values_only=True), start=1):
            if number > _MAX_ROWS:
                raise ValueError(f"more than the limit of {_MAX_ROWS:,} rows")
            cells = ["" if value is None else _text(value) for value in values]
            for left, right, bottom in merges.get(number, ()):
                covered = dict.fromkeys(range(left - 1, right), "".join(cells[left - 1 : left]))
                for row in range(number, bottom + 1):
                    below[row].update(covered)
            for column, text in below.pop(number, {}).items():
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
            yield number, cells


def _read_merges(sheet: Any) -> dict[int, list[tuple[int, int, int]]]:
    """By top row. openpyxl gives these only when it holds the whole workbook in memory."""
    from openpyxl.utils import range_boundaries

    merges = defaultdict(list)
    area, rest = 0, b""
    with _reading(), sheet._get_source() as source:
        while area <= MAX_CELLS and (chunk := source.read(1 << 20)):
            whole, _, rest = (rest[-200:] + chunk).rpartition(b">")
            for found in _MERGE.findall(whole):
                left, top, right, bottom = range_boundaries(found.decode())
                area += abs((right - left + 1) * (bottom - top + 1))
                merges[top].append((left, right, bottom))
    if area > MAX_CELLS:
        raise ValueError(TOO_MANY_CELLS)
    return merges


def _text(value: Any) -> str:
    if isinstance(value, str):
        return _ESCAPED_CONTROL.sub(lambda match: chr(int(match[1], 16)), value)
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    return str(value).removesuffix(".0")
