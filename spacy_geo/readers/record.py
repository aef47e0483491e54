"""What every reader yields."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

MAX_CHARACTERS = 20_000_000  # in one document; far above any article
MAX_BYTES = 4 * MAX_CHARACTERS
MAX_NODES = 2_000_000  # XML tags and attributes, or JSON values, in one document


@dataclass(frozen=True)
class Section:
    """A stretch of a Record's text. Sections are in order and never overlap.

    A title names the enclosing sections too: "Methods > Sampling". A table's section holds its
    caption, rows and notes, and has `rows`, with a spanning cell in each place that it spans.
    """

    title: str
    start: int
    end: int
    rows: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True)
class Record:
    id: Any
    text: str
    kept: dict[str, Any] = field(default_factory=dict)  # input columns to carry to the output
    ids: dict[str, str] = field(default_factory=dict)  # of "pmid", "pmcid" and "doi"
    sections: tuple[Section, ...] = ()
    profile: str | None = None  # a post's profile location
    group: str | None = None  # posts of one group, such as an author, get one answer
    source: str = ""  # the file that it came from, with the member's name in an archive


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
    profile: str | None = None
    group: str | None = None
    references: bool = False  # keep articles' affiliations and reference lists
    whole_tables: bool = False  # a table file is one Record, with a Section for each sheet


TOO_LONG = f"longer than the limit of {MAX_CHARACTERS:,} characters in one document"
SKIPPED = "skipped as hidden or unknown"


class UnknownFormat(ValueError):
    """A file that holds nothing we read. That is an error only where the user named the file."""
