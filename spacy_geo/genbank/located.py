"""Records with their places, as rows, as results for the writers, and for Nextstrain."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..gazetteer.atlas import Atlas
from ..writers.result import Result, plain_place, plain_score
from ..writers.rows import to_rows
from .findings import Finding
from .formats import Row
from .nextstrain import Geography
from .summary import Summary


@dataclass(frozen=True, slots=True)
class Answer:
    row: Row
    label: str
    finding: Finding | None
    flag: str = ""  # what is amiss


class LocatedRecords:
    """Iterate over it for one dict a record: the input's columns, and then the `place_` ones."""

    def __init__(self, answers: Sequence[Answer], summary: Summary, atlas: Atlas) -> None:
        self._answers, self._atlas = answers, atlas
        self.summary = summary

    def __len__(self) -> int:
        return len(self._answers)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return self.rows()

    def rows(self, nextstrain: bool = False) -> Iterator[dict[str, Any]]:
        """With `nextstrain`, they end in `division` and `location`, as `lat_longs` names them."""
        return (row for result in self.results(nextstrain) for row in to_rows(result))

    def results(self, nextstrain: bool = False) -> Iterator[Result]:
        """What the writers take."""
        blank = {column: "" for answer in self._answers for column in answer.row}
        for answer in self._answers:
            found = answer.finding
            entry = found.entry if found else None
            notes = [answer.flag and f"CONFLICT: {answer.flag}", found.evidence if found else ""]
            evidence = " | ".join(filter(None, notes))
            fields = {
                "place": plain_place(entry.place if entry else None),
                "place_score": plain_score(found.score if found else None),
                "place_source": found.source if found else None,
                "place_evidence": evidence or None,
            }
            if nextstrain:
                fields |= self._geography.columns(entry)
            yield Result(None, fields, blank | answer.row, text=evidence, label=answer.label)

    def lat_longs(self) -> str:
        """The text of Nextstrain's `lat_longs.tsv`."""
        return "".join(self._geography.lat_longs())

    @cached_property
    def _geography(self) -> Geography:
        return Geography((a.finding.entry for a in self._answers if a.finding), self._atlas)
