"""From the paths that a user names to Records, by way of each file's reader."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from .files import READ_ERRORS, File, describe, walk
from .jsonl import read_jsonl
from .record import Columns, Problem, Record, UnknownFormat
from .text import read_text
from .xml import read_xml

Reader = Callable[[BinaryIO, str, Columns], Iterator[Record | Problem]]
READERS: dict[str, Reader] = {"text": read_text, "jsonl": read_jsonl, "xml": read_xml}
_SUFFIXES = {".txt": "text", ".text": "text", ".md": "text", ".jsonl": "jsonl", ".ndjson": "jsonl"}
_SUFFIXES |= {".xml": "xml", ".nxml": "xml"}


def read_inputs(
    inputs: Iterable[str],
    columns: Columns,
    input_format: str | None = None,
    ignore: Callable[[Path], bool] = lambda path: False,
) -> Iterator[Record | Problem]:
    """Stream the records in order. A bad file or record is a Problem, and the rest go on.

    `ignore` picks files in folders that are no input at all, such as the output.
    """
    if input_format is not None and input_format not in READERS:
        raise ValueError(
            f"Unknown input format {input_format!r}. Choose from {', '.join(READERS)}."
        )
    for name in inputs:
        skipped, example = 0, ""
        for file in walk(name, ignore):
            if isinstance(file, Problem):
                yield file
                continue
            try:
                yield from _read_file(file, columns, input_format)
            except READ_ERRORS as error:
                if isinstance(error, UnknownFormat) and file.is_inside:
                    skipped, example = skipped + 1, example or Path(file.name).name
                else:
                    yield Problem(file.name, describe(error))
        if skipped:
            cause = f"skipped {skipped} hidden or unknown files, such as {example}"
            yield Problem(name, cause, is_notice=True)


def _read_file(
    file: File, columns: Columns, input_format: str | None
) -> Iterator[Record | Problem]:
    chosen = input_format or ("text" if file.name == "-" else _SUFFIXES.get(file.suffix))
    if file.is_hidden or not chosen:
        raise UnknownFormat(
            f"not one of {', '.join(_SUFFIXES)}. Say what it is with --input-format."
        )
    yield from READERS[chosen](file.stream, file.name, columns)
