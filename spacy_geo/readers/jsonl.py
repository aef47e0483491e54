"""JSON Lines: one object a line."""

import json
from collections.abc import Iterator
from itertools import count
from typing import Any, BinaryIO

from ..words import replace_surrogates
from .record import MAX_BYTES, MAX_CHARACTERS, TOO_LONG, Columns, Problem, Record


def read_jsonl(file: BinaryIO, name: str, columns: Columns) -> Iterator[Record | Problem]:
    """A record without an id gets `file:line`."""
    for number in count(1):
        if not (line := file.readline(MAX_BYTES)):
            return
        try:
            if len(line) == MAX_BYTES:
                while line and not line.endswith(b"\n"):
                    line = file.readline(MAX_BYTES)
                raise ValueError(TOO_LONG)
            if line.strip():
                row = json.loads(line.decode("utf-8-sig"), parse_constant=lambda _: None)
                yield _parse_record(row, f"{name}:{number}", columns)
        except json.JSONDecodeError as error:
            cause = f"not one JSON object on a line: {error.msg} (column {error.colno})"
            yield Problem(f"{name}, line {number}", cause)
        except UnicodeDecodeError:
            yield Problem(f"{name}, line {number}", "not UTF-8 text. Save the file as UTF-8.")
        except (ValueError, RecursionError) as error:
            yield Problem(f"{name}, line {number}", str(error))


def _parse_record(row: Any, default_id: str, columns: Columns) -> Record:
    if not isinstance(row, dict):
        raise ValueError('a line must be one JSON object, such as {"text": "..."}')
    text = row[_require(row, columns.text or "text", "--text-column")]
    if not isinstance(text, str | None):
        raise ValueError(f"the text must be a string, but is {json.dumps(text)[:40]}")
    if text and len(text) > MAX_CHARACTERS:
        raise ValueError(TOO_LONG)
    key = _require(row, columns.id, "--id-column") if columns.id else _find(row, "id")
    kept = {column: row.get(_find(row, column)) for column in columns.keep}
    own_id = row.get(key)
    return Record(default_id if own_id is None else own_id, replace_surrogates(text or ""), kept)


def _find(row: dict[str, Any], wanted: str) -> str | None:
    if wanted in row:
        return wanted
    return next((key for key in row if key.strip().casefold() == wanted.casefold()), None)


def _require(row: dict[str, Any], wanted: str, option: str) -> str:
    if (key := _find(row, wanted)) is None:
        present = ", ".join(map(repr, list(row)[:12])) or "none"
        raise ValueError(f"no key {wanted!r}. It has {present}. Choose one with {option}.")
    return key
