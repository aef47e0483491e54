"""CSV, TSV and xlsx: one document a row."""

from collections.abc import Iterator
from typing import IO

from ..tables import NoHeader, from_header, read_sheets
from ..tables.header import Row, plain_names
from ..tables.workbook import MAX_CELLS, TOO_MANY_CELLS
from .article import Block, build_article, table_text
from .files import seekable
from .record import MAX_CHARACTERS, TOO_LONG, Columns, Problem, Record
from .rows import build_record, match_columns, missing_column, named_columns


def read_delimited(file: IO[bytes], name: str, columns: Columns) -> Iterator[Record | Problem]:
    return _read(file, name, columns, is_workbook=False)


def read_xlsx(file: IO[bytes], name: str, columns: Columns) -> Iterator[Record | Problem]:
    with seekable(file) as workbook:
        yield from _read(workbook, name, columns, is_workbook=True)


def _read(
    file: IO[bytes], name: str, columns: Columns, is_workbook: bool
) -> Iterator[Record | Problem]:
    """A sheet without the text column is an error only if no other has it."""
    if columns.whole_tables:
        yield from _read_whole(read_sheets(file, is_workbook), name, columns)
        return
    text = columns.text or "text"
    (wanted,) = plain_names([text])
    sheets, lacking = 0, []
    for sheet, filled in read_sheets(file, is_workbook, lambda names: wanted in names):
        sheets += 1
        where = f"{name}[{sheet}]" if sheets > 1 else name
        try:
            yield from _read_rows(
                from_header(filled, lambda names: wanted in names), where, columns
            )
        except NoHeader as error:
            lacking.append((sheet, error.columns))
    if lacking and len(lacking) == sheets:
        raise ValueError(missing_column(text, columns, lacking[0][1]))
    for sheet, _ in lacking:
        yield Problem(name, f"skipped the sheet {sheet!r}: no column {text!r}", is_notice=True)


def _read_rows(rows: Iterator[Row], name: str, columns: Columns) -> Iterator[Record | Problem]:
    header = next(rows).cells
    indices = {
        key: header.index(found) for key, found in match_columns(tuple(header), columns).items()
    }
    if missing := [column for column in named_columns(columns) if column not in indices]:
        yield Problem(name, missing_column(missing[0], columns, header))
        return
    for line, cells, fault in rows:
        try:
            if fault:
                raise ValueError(fault)
            row = {key: cells[i] for key, i in indices.items()}
            yield build_record(row, f"{name}:{line}", columns)
        except ValueError as error:
            yield Problem(f"{name}, line {line}", str(error))


def _read_whole(
    sheets: Iterator[tuple[str, Iterator[Row]]], name: str, columns: Columns
) -> Iterator[Record | Problem]:
    blocks = []
    count = size = 0
    for sheet, rows in sheets:
        grid = []
        for line, cells, fault in rows:
            if (count := count + len(cells)) > MAX_CELLS:
                raise ValueError(TOO_MANY_CELLS)
            if (size := size + sum(map(len, cells))) > MAX_CHARACTERS:
                raise ValueError(TOO_LONG)
            if fault:
                yield Problem(f"{name}, line {line}", fault)
            else:
                grid.append(tuple(" ".join(cell.split()) for cell in cells))
        blocks.append(Block(f"Table {sheet}".strip(), table_text(grid), tuple(grid)))
    yield build_article(name, {}, blocks, columns, name)
