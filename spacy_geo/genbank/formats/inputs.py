"""From a path to the rows of its records. What a file starts with tells its format."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path

from ...readers.files import (
    READ_ERRORS,
    File,
    UnpacksTooFar,
    describe,
    list_files,
    seekable,
    unpack,
)
from ...readers.record import SKIPPED, Problem, UnknownFormat
from ...tables.header import IsHeader
from . import Row
from .datasets import read_datasets
from .flat import read_flat
from .gbseq import read_gbseq
from .table import read_rows

_TABLES = (".csv", ".tsv", ".tab", ".txt")
_WORKBOOKS = (".xlsx", ".xlsm")
_HEAD_BYTES = 4096


def read_records(
    name: str, is_header: IsHeader, ignore: Callable[[Path], bool]
) -> Iterator[Row | Problem]:
    """From a file, folder or archive, or `-` for stdin. A bad file is a Problem; the rest go on."""
    for path in list_files(name, ignore):
        try:
            with nullcontext(sys.stdin.buffer) if name == "-" else path.open("rb") as stream:
                for file in unpack(stream, str(path)):
                    if isinstance(file, Problem):
                        yield file
                    else:
                        yield from _read_file(file, is_header, file.is_member or path != Path(name))
        except (OSError, UnpacksTooFar) as error:
            yield Problem(str(path), describe(error))


def _read_file(file: File, is_header: IsHeader, may_skip: bool) -> Iterator[Row | Problem]:
    try:
        head = file.stream.peek(_HEAD_BYTES)[:_HEAD_BYTES].removeprefix(b"\xef\xbb\xbf").lstrip()
        if may_skip and (Path(file.name).name.startswith((".", "~$")) or file.suffix == ".json"):
            raise UnknownFormat
        if re.search(rb"^LOCUS  ", head, re.MULTILINE):
            yield from read_flat(file.stream, file.name)
        elif head.startswith(b"<"):
            yield from read_gbseq(file.stream)
        elif head.startswith(b"{"):
            yield from read_datasets(file.stream, file.name)
        elif head.startswith(b">"):
            raise UnknownFormat("FASTA holds no places. Download the records, or a table of them.")
        elif file.suffix in _WORKBOOKS:
            with seekable(file.stream) as workbook:
                yield from read_rows(workbook, file.name, True, is_header)
        elif may_skip and file.suffix not in _TABLES:
            raise UnknownFormat
        else:
            yield from read_rows(file.stream, file.name, False, is_header)
    except READ_ERRORS as error:
        is_skipped = may_skip and isinstance(error, UnknownFormat)
        yield Problem(file.name, SKIPPED if is_skipped else describe(error), is_skipped)
