"""JSON Lines: one object a record."""

import json
from collections.abc import Iterable
from typing import BinaryIO

from .result import Result

RESERVED = ("id", "toponyms", "place", "place_score", "candidates")


def write_jsonl(results: Iterable[Result], file: BinaryIO) -> None:
    for result in results:
        own_id = {} if result.id is None else {"id": result.id}
        row = {**own_id, **result.ids, **result.kept, **result.fields}
        # Half of an emoji in an id or a kept column goes out as the JSON escape that it came in as.
        file.write(json.dumps(row, ensure_ascii=False).encode("utf-8", "backslashreplace") + b"\n")
        file.flush()
