"""JSON Lines, and JSON files that hold one object or a list of them."""

import json
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain, islice
from typing import IO, Any

from ..tables.delimited import MAX_LINES, NOT_UTF8, TOO_MANY_LINES
from .bioc import is_bioc, parse_bioc_json
from .record import MAX_BYTES, MAX_NODES, TOO_LONG, Columns, Problem, Record, UnknownFormat
from .rows import build_record, label, match_columns, missing_column, named_columns
from .twitter import flatten_posts, is_tweet, lookup

Objects = Iterator[tuple[str, dict[str, Any]] | Problem]


def read_jsonl(file: IO[bytes], name: str, columns: Columns) -> Iterator[Record | Problem]:
    """A record without an id gets `file:line`."""
    return _read_records(read_objects(file, name, is_lines=True), name, columns)


def read_json(file: IO[bytes], name: str, columns: Columns) -> Iterator[Record | Problem]:
    """JSON holds much else, so a file that does not start with a document is of unknown format."""
    objects = read_objects(file, name)
    head = list(islice(objects, 1))
    if not head:
        raise UnknownFormat("it holds no documents")
    if not isinstance(head[0], Problem) and not is_bioc(first := head[0][1]):
        text = columns.text or "text"
        if text not in match_columns(tuple(first), columns) and lookup(first, text) is None:
            raise UnknownFormat(missing_column(text, columns, list(first)))
    yield from _read_records(chain(head, objects), name, columns)


def read_objects(file: IO[bytes], name: str, is_lines: bool = False) -> Objects:
    """Each object of JSON or JSON Lines with its position, and with tweets flattened.

    Either is often saved under the other's name, so the first lines tell which it is.
    """
    lines = _lines(file)
    head = list(islice(lines, 2))
    first, second = (line.removeprefix(BOM_UTF8).strip() for line in [*head, b"", b""][:2])
    has_whole_line = any(line[:1] + line[-1:] == b"{}" for line in (first, second))
    is_one_value = first.startswith(b"[") or (bool(first or second) and not has_whole_line)
    if first != b"[" and (is_lines or not is_one_value):
        yield from _parse_lines(chain(head, lines), name)
        return
    try:
        yield from _objects(_parse(b"".join(head) + file.read(MAX_BYTES)), "", name)
    except json.JSONDecodeError as error:
        raise ValueError(f"broken JSON: {error}") from error


def _lines(file: IO[bytes]) -> Iterator[bytes]:
    """Of a line past the limit, only as much as shows that it is."""
    for line in iter(partial(file.readline, MAX_BYTES), b""):
        yield line
        while len(line) == MAX_BYTES and not line.endswith(b"\n"):
            line = file.readline(MAX_BYTES)


def _parse(data: bytes) -> Any:
    if len(data) >= MAX_BYTES:
        raise ValueError(f"{TOO_LONG}. Save many documents as JSON Lines.")
    if len(data) > MAX_NODES and sum(map(data.count, (b"[", b"{", b","))) > MAX_NODES:
        raise ValueError(
            f"more than the limit of {MAX_NODES:,} JSON values. Save many documents as JSON Lines."
        )
    try:
        return json.loads(data.decode("utf-8-sig"), parse_constant=lambda _: None)
    except UnicodeDecodeError as error:
        raise ValueError(NOT_UTF8) from error
    except RecursionError as error:
        raise ValueError("the JSON is nested too deeply") from error


def _parse_lines(lines: Iterable[bytes], name: str) -> Objects:
    filled = 0
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            if number - filled > MAX_LINES:
                raise ValueError(TOO_MANY_LINES)
            continue
        filled = number
        try:
            yield from _objects(_parse(line), str(number), name)
        except json.JSONDecodeError as error:
            cause = f"not one JSON object on a line: {error.msg} (column {error.colno})"
            yield _problem(name, str(number), cause)
        except ValueError as error:
            yield _problem(name, str(number), str(error))


def _objects(value: Any, line: str, name: str) -> Objects:
    """A position is a line's number, with the item's after a `#` if the line holds several."""
    items = [
        post
        for item in (value if isinstance(value, list) else [value])
        for post in (flatten_posts(item) if isinstance(item, dict) else [item])
    ]
    for number, item in enumerate(items, start=1):
        position = line if line and len(items) == 1 else f"{line}#{number}"
        if isinstance(item, dict):
            yield position, item
        else:
            yield _problem(name, position, 'must be a JSON object, such as {"text": "..."}')


def _problem(name: str, position: str, cause: str) -> Problem:
    line, _, item = position.partition("#")
    return Problem(
        ", ".join(filter(None, (name, line and f"line {line}", item and f"item {item}"))), cause
    )


def _read_records(objects: Objects, name: str, columns: Columns) -> Iterator[Record | Problem]:
    """An object may lack a key to keep, but if they all do, it is misspelt."""
    unseen, has_records = set(named_columns(columns)), False
    match = lru_cache(256)(partial(match_columns, columns=columns))
    wanted = named_columns(columns)
    nested = [column for column in wanted if "." in column]
    for item in objects:
        if isinstance(item, Problem):
            yield item
            continue
        position, value = item
        if "text" not in value and is_bioc(value):
            yield from parse_bioc_json(value, f"{name}:{position}", columns)
            continue
        try:
            row = {path: found for path in nested if (found := lookup(value, path)) is not None}
            row |= {column: value[key] for column, key in match(tuple(value)).items()}
            for column in (columns.text or "text", columns.id):
                if column and column not in row:
                    raise ValueError(missing_column(column, columns, list(value)))
            record = build_record(row, f"{name}:{position}", columns)
            if not columns.profile and is_tweet(value):
                record = replace(record, profile=label(value.get("profile_location")))
            yield record
            unseen, has_records = unseen - row.keys(), True
        except ValueError as error:
            yield _problem(name, position, str(error))
    for column in sorted(unseen) if has_records else ():
        yield Problem(name, f"no record has {column!r}, which {wanted[column]} names")
