"""From the paths that a user names to Records: files, folders, gzip and stdin."""

import gzip
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

from .jsonl import read_jsonl
from .record import Columns, Problem, Record
from .text import read_text

Reader = Callable[[BinaryIO, str, Columns], Iterator[Record | Problem]]
READERS: dict[str, Reader] = {"text": read_text, "jsonl": read_jsonl}
_SUFFIXES = {".txt": "text", ".text": "text", ".md": "text", ".jsonl": "jsonl", ".ndjson": "jsonl"}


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
        if name == "-":
            yield from READERS[input_format or "text"](sys.stdin.buffer, name, columns)
        elif Path(name).is_dir():
            yield from _read_folder(Path(name), columns, input_format, ignore)
        else:
            yield from _read_file(Path(name), columns, input_format)


def _format_of(path: Path) -> str | None:
    return _SUFFIXES.get(Path(path.name.lower().removesuffix(".gz")).suffix)


def _read_folder(
    folder: Path, columns: Columns, input_format: str | None, ignore: Callable[[Path], bool]
) -> Iterator[Record | Problem]:
    files = sorted(path for path in folder.rglob("*") if path.is_file() and not ignore(path))
    skipped = []
    for path in files:
        if not path.name.startswith(".") and (input_format or _format_of(path)):
            yield from _read_file(path, columns, input_format)
        else:
            skipped.append(path.name)
    if skipped:
        cause = f"skipped {len(skipped)} hidden or unknown files, such as {skipped[0]}"
        yield Problem(str(folder), cause, is_notice=True)
    elif not files:
        yield Problem(str(folder), "the folder is empty", is_notice=True)


def _read_file(
    path: Path, columns: Columns, input_format: str | None
) -> Iterator[Record | Problem]:
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rb") as file:
            if chosen := input_format or _format_of(path):
                yield from READERS[chosen](file, str(path), columns)
            else:
                known = ", ".join(_SUFFIXES)
                yield Problem(str(path), f"not one of {known}. Say what it is with --input-format.")
    except (OSError, EOFError, zlib.error) as error:
        yield Problem(str(path), getattr(error, "strerror", None) or str(error))
