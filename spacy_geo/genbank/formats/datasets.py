"""JSON Lines, such as the reports of NCBI Datasets."""

import json
from collections.abc import Iterator
from typing import Any, BinaryIO

from ...readers.record import Problem
from . import Row


def read_datasets(file: BinaryIO, name: str) -> Iterator[Row | Problem]:
    for number, line in enumerate(file, start=1):
        try:
            if not line.strip():
                continue
            record = json.loads(line.decode("utf-8-sig"))
            if not isinstance(record, dict):
                raise ValueError(f"it is a {type(record).__name__}")
            yield dict(flatten(record))
        except (ValueError, RecursionError) as error:
            yield Problem(f"{name}, line {number}", f"not one JSON object on a line: {error}")


def flatten(record: dict[Any, Any], path: str = "") -> Iterator[tuple[str, str]]:
    """Nested keys are joined with dots. A BioSample's attributes become columns too."""
    for key, value in record.items():
        if isinstance(value, dict) and value:
            yield from flatten(value, f"{path}{key}.")
        elif key == "attributes" and isinstance(value, list) and all(map(_is_attribute, value)):
            yield from flatten({pair["name"]: pair["value"] for pair in value}, f"{path}{key}.")
        elif value is None or value != value:  # pandas has NaN for an empty cell
            yield f"{path}{key}", ""
        elif isinstance(value, list | dict | bool):
            yield f"{path}{key}", json.dumps(value, ensure_ascii=False, default=str)
        else:
            yield f"{path}{key}", str(value)


def _is_attribute(pair: Any) -> bool:
    return isinstance(pair, dict) and set(pair) == {"name", "value"}
