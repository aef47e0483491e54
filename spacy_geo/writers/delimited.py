"""CSV and TSV that are safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Iterable
from typing import Any, BinaryIO

from .result import Result
from .rows import as_text, tabulate

_FORMULA = re.compile(r"[\t\r]|\s*[-+=@]")
_HARMLESS = re.compile(r"\s*[-+](?:(?:\d+(?:[.,]\d*)?|\.\d+)(?:[eE][-+]?\d+)?)?\s*")


class _Lines:
    """`csv` quotes a carriage return only if its lines end in one, so we take that off here."""

    def __init__(self, file: BinaryIO) -> None:
        self.file = file

    def write(self, line: str) -> None:
        self.file.write(line.removesuffix("\r\n").encode() + b"\n")


def write_delimited(results: Iterable[Result], file: BinaryIO, delimiter: str) -> None:
    columns, rows = tabulate(results)
    writer = csv.writer(_Lines(file), delimiter=delimiter)
    if columns:
        writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)


def _cell(value: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if value is None or type(value) in (int, float):
        return value
    text = as_text(value) or ""
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text
