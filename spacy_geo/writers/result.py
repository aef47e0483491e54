"""What every writer takes: one answer, as plain values."""

from dataclasses import dataclass, field
from typing import Any

from ..place import Place


@dataclass(frozen=True)
class Result:
    """All values are those of JSON, so a Result crosses processes and survives in a journal.

    `fields` is the answer. It has either `toponyms`, a list of mentions with a `place` each, or
    one `place`. Writers pass its other keys on as they are.
    """

    id: Any  # None where rows have no id of their own, as in a summary
    fields: dict[str, Any]
    kept: dict[str, Any] = field(default_factory=dict)  # input columns; they go before the answer
    ids: dict[str, str] = field(default_factory=dict)  # of "pmid", "pmcid" and "doi"
    # The rest is for the formats that show or store text, and is no column of the output.
    text: str = ""  # the document, post or evidence
    mark: str = ""  # the words of `text` that name the one `place`; by default, its name
    label: str = ""  # what the report calls it; by default, its id
    weight: float = 1.0  # what it adds to its place's count on the map


def plain_place(place: Place | None) -> dict[str, Any] | None:
    return None if place is None else place.to_dict()


def plain_score(probability: float | None) -> float | None:
    return None if probability is None else round(float(probability), 4)
