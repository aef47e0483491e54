"""Splitting CSV and TSV into rows, so that a bad one costs no other."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO

from .header import HEADER_WITHIN, IsHeader, Row, find_header, is_filled

MAX_ROW = 25_000_000  # characters
MAX_LINES = 2_000_000  # from one record to the next; Excel may write a million empty rows
TOO_MANY_LINES = f"more than the limit of {MAX_LINES:,} lines from one record to the next"
NOT_UTF8 = "not UTF-8 text. Save the file as UTF-8."
_MAX_HEADER = 100_000  # characters
_DELIMITERS = "\t,;|"
_NO_DELIMITER = "\x1f"  # in a table of one column, a comma is text
_UNDECODED = re.compile("[\udc80-\udcff]")


def is_undecoded(line: str) -> bool:
    """Whether a line read with "surrogateescape" had bytes that are not UTF-8."""
    return not line.isascii() and _UNDECODED.search(line) is not None


def read_delimited(file: IO[bytes], is_header: IsHeader) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW))
    lines = _read_lines(io.TextIOWrapper(file, "utf-8-sig", "surrogateescape", newline=""))
    head, size = [], 0
    for line in lines:
        head.append(line)
        if len(head) == HEADER_WITHIN or (size := size + len(line)) > MAX_ROW:
            break
    if head and "\0" in head[0]:
        raise ValueError(NOT_UTF8)
    delimiter, header = _choose_delimiter([line[:_MAX_HEADER] for line in head], is_header)
    filled = 0
    for row in _split_rows(chain(head, lines), delimiter, header):
        if is_filled(row.cells):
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
        found = None if is_header is any else find_header(rows, is_header)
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
