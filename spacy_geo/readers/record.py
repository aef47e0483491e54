"""What every reader yields."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

MAX_CHARACTERS = 20_000_000  # in one document; far above any article
MAX_BYTES = 4 * MAX_CHARACTERS


@dataclass(frozen=True)
class Record:
    id: Any
    text: str
    kept: dict[str, Any] = field(default_factory=dict)  # input columns to carry to the output


@dataclass(frozen=True)
class Problem:
    """Input that gave no Record. A notice is no error."""

    where: str
    cause: str
    is_notice: bool = False

    def __str__(self) -> str:
        return f"{self.where}: {self.cause}"


@dataclass(frozen=True)
class Columns:
    """Which columns of a table to read. None means `text` and, if it is there, `id`."""

    text: str | None = None
    id: str | None = None
    keep: Sequence[str] = ()


TOO_LONG = f"longer than the limit of {MAX_CHARACTERS:,} characters in one document"
