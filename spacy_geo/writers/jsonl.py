"""JSON Lines: one object a result."""

import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from .result import Result

_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False)


def to_json(value: Any) -> bytes:
    """Half of an emoji in an id or a kept column goes out as the escape that it came in as."""
    return _ENCODER.encode(value).encode("utf-8", "backslashreplace")


def write_jsonl(results: Iterable[Result], file: BinaryIO) -> None:
    for result in results:
        file.write(to_json(result.join(result.fields, result.ids)) + b"\n")
