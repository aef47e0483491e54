"""A table's rows, and which of them is the header."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

HEADER_WITHIN = 50  # rows; a title or notes may stand above it

IsHeader = Callable[[list[str]], bool]  # is given a row's `plain_names`


class Row(NamedTuple):
    line: int
    cells: list[str]
    error: str = ""  # why the cells cannot be trusted


def plain_names(cells: Iterable[str]) -> list[str]:
    """Column names without letter case, spaces and punctuation."""
    return [re.sub(r"[\W_]", "", cell).casefold() for cell in cells]


def is_filled(cells: Iterable[str]) -> bool:
    return any(map(str.strip, cells))


def count_names(cells: Iterable[str]) -> int:
    return len({cell for cell in cells if cell.strip()})


def find_header(rows: list[list[str]], is_header: IsHeader) -> int | None:
    """A row of one name may be a title that happens to be a column's name, so it comes last."""
    found = [i for i, cells in enumerate(rows) if is_header(plain_names(c[:200] for c in cells))]
    best = min(found, key=lambda i: count_names(rows[i]) < 2, default=None)
    if best and (width := count_names(rows[best])) > 1:
        # A value may be spelt like the column: then rows like it stand above, or it comes again.
        alike = sum(count_names(cells) >= width for cells in rows[:best])
        if alike > 2 or (alike and any(i > best and rows[i] != rows[best] for i in found)):
            return None
    return best
