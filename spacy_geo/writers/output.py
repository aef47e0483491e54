"""Where results go: stdout, or a file whose extension picks the format."""

import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO

from .jsonl import write_jsonl
from .result import Result

WRITERS: dict[str, Callable[[Iterable[Result], BinaryIO], None]] = {
    ".jsonl": write_jsonl,
    ".ndjson": write_jsonl,
}


def is_output(output: Path | None, path: Path) -> bool:
    """Whether `path` is the output file, or its draft."""
    if output is None:
        return False
    return path.resolve() == output.resolve() or path.parent.name.startswith(f".{output.name}.")


def write_output(
    results: Iterable[Result],
    path: Path | None,
    output_format: str | None = None,
    writer: Callable[[Iterable[Result], BinaryIO], None] | None = None,
) -> None:
    """A file appears only once it is whole, so an older one is never half overwritten."""
    if path is None or str(path) == "-":
        (writer or WRITERS[f".{output_format or 'jsonl'}"])(results, sys.stdout.buffer)
        return
    if (writer := writer or WRITERS.get(path.suffix.lower())) is None:
        raise ValueError(f"Cannot write {path}: its extension must be one of {', '.join(WRITERS)}.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=f".{path.name}.") as folder:
        draft = Path(folder, ".draft")
        with draft.open("wb") as file:
            writer(results, file)
        draft.replace(path)
