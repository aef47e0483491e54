"""What every writer takes: one answer, as plain values."""

from collections.abc import Mapping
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

    def join(self, answer: dict[str, Any], ids: Mapping[str, str | None]) -> dict[str, Any]:
        """The id, article ids, kept columns and `answer`, as one object.

        A kept column whose name is taken becomes `input_NAME`. But where the input's own rows
        come back, a `place_` column is from an earlier run, and the new value replaces it.
        """
        own_id = {} if self.id is None else {"id": self.id}
        row = {**own_id, **ids}
        for name, value in self.kept.items():
            is_stale = self.id is None and name.startswith("place_")
            if not is_stale and (name in answer or name in own_id):
                while name in answer or name in own_id or name in self.kept:
                    name = f"input_{name}"
            row[name] = value
        return row | answer


def plain_place(place: Place | None) -> dict[str, Any] | None:
    return None if place is None else place.to_dict()


def plain_score(probability: float | None) -> float | None:
    return None if probability is None else round(float(probability), 4)
