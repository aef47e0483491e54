"""From a row of a table or a JSON object to a Record."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from ..tables import list_columns
from ..tables.header import plain_names
from ..words import replace_surrogates
from .article import parse_ids
from .record import MAX_CHARACTERS, TOO_LONG, Columns, Record

_ID_COLUMNS = {"pmid": "pmid", "pubmedid": "pmid", "pmcid": "pmcid", "doi": "doi"}


def named_columns(columns: Columns) -> dict[str, str]:
    """The columns that the user asked for, the text first, each with its option."""
    options = [
        (columns.text or "text", "--text-column"),
        (columns.id, "--id-column"),
        (columns.profile, "--profile-column"),
        (columns.group, "--by"),
        *((column, "--keep") for column in columns.keep),
    ]
    return {column: option for column, option in options if column}


def match_columns(present: tuple[str, ...], columns: Columns) -> dict[str, str]:
    """For each column of use that is present, how it is spelled there."""
    plain = plain_names(present)
    matched = {}
    for wanted in (*named_columns(columns), "id", *_ID_COLUMNS):
        (key,) = plain_names([wanted])
        alike = [name for name, other in zip(present, plain, strict=True) if other == key]
        same = [name for name in alike if name == wanted] or alike
        if len(same) > 1 and wanted in named_columns(columns):
            raise ValueError(f"more than one column is called {wanted!r}")
        if same:
            matched[wanted] = same[0]
    return matched


def missing_column(column: str, columns: Columns, present: Sequence[str]) -> str:
    option = named_columns(columns)[column]
    return f"no column {column!r}. {list_columns(present)} Choose one with {option}."


def build_record(row: Mapping[str, Any], default_id: str, columns: Columns) -> Record:
    """`row` has the keys of `match_columns`."""
    text = row[columns.text or "text"]
    if not isinstance(text, str | None):
        raise ValueError(f"the text must be a string, but is {json.dumps(text)[:40]}")
    if text and len(text) > MAX_CHARACTERS:
        raise ValueError(TOO_LONG)
    ids = parse_ids((kind, str(row[key])) for key, kind in _ID_COLUMNS.items() if row.get(key))
    own_id = row.get(columns.id or "id")
    return Record(
        next(iter(ids.values()), default_id) if own_id in (None, "") else own_id,
        replace_surrogates(text or ""),
        {column: row.get(column) for column in columns.keep},
        ids,
        profile=label(row.get(columns.profile or "")),
        group=label(row.get(columns.group or "")),
    )


def label(value: Any) -> str | None:
    return None if value is None else replace_surrogates(str(value)).strip() or None
