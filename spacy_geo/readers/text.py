"""A plain UTF-8 file as one document."""

from collections.abc import Iterator
from typing import IO

from .record import MAX_BYTES, MAX_CHARACTERS, TOO_LONG, Columns, Problem, Record


def read_text(file: IO[bytes], name: str, columns: Columns) -> Iterator[Record | Problem]:
    """Line ends and a byte order mark stay, so offsets count the file's own characters."""
    data = file.read(MAX_BYTES + 1)
    try:
        if len(data) > MAX_BYTES or len(text := data.decode("utf-8")) > MAX_CHARACTERS:
            yield Problem(name, TOO_LONG)
        else:
            yield Record(name, text, dict.fromkeys(columns.keep))
    except UnicodeDecodeError as error:
        yield Problem(name, f"not UTF-8 text (at byte {error.start}). Save it as UTF-8.")
