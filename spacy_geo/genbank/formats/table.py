"""Tables of records: NCBI Virus, SRA, ENA, Nextstrain, or the user's own."""

from collections import Counter
from collections.abc import Iterator
from sys import intern
from typing import IO

from ...readers.record import Problem, UnknownFormat
from ...tables import NoHeader, from_header, read_sheets
from ...tables.header import IsHeader
from . import Row


def read_rows(
    file: IO[bytes], name: str, is_workbook: bool, is_header: IsHeader
) -> Iterator[Row | Problem]:
    """Sheets with no records, such as one of notes, are passed over with a notice."""
    headless, count = {}, 0
    for sheet, filled in read_sheets(file, is_workbook, is_header):
        count += 1
        try:
            columns = _name_apart(next(rows := from_header(filled, is_header)).cells)
        except NoHeader as error:
            headless[sheet] = error
            continue
        for line, cells, fault in rows:
            if fault:
                yield Problem(f"{name}, line {line}", fault)
            yield dict(zip(columns, map(intern, cells), strict=True))
    if headless and len(headless) == count:
        raise UnknownFormat(
            f"no column holds locations, accessions or strains. {next(iter(headless.values()))} "
            "Name the column of locations with --location-column."
        )
    for sheet in headless:
        yield Problem(name, f"the sheet {sheet!r} has no records", is_notice=True)


def _name_apart(header: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for name in header:
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names
