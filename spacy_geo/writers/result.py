"""What every writer takes: the answer for one record, as plain values."""

from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc

from ..extensions import TOPONYMS
from ..place import Place
from ..readers.record import Record


@dataclass(frozen=True)
class Result:
    record: Record
    fields: dict[str, Any]


def _place(place: Place | None) -> dict[str, Any] | None:
    return None if place is None else place.to_dict()


def _score(probability: float | None) -> float | None:
    return None if probability is None else round(probability, 4)


def places_result(record: Record, doc: Doc, spans_key: str = TOPONYMS) -> Result:
    toponyms = [
        {
            "text": span.text,
            "start": span.start_char,
            "end": span.end_char,
            "score": _score(span._.toponym_score),
            "place": _place(span._.place),
            "place_score": _score(span._.place_score),
        }
        for span in doc.spans.get(spans_key, ())
    ]
    return Result(record, {"toponyms": toponyms})


def location_result(record: Record, doc: Doc) -> Result:
    candidates = [{"place": _place(city), "score": _score(p)} for city, p in doc._.candidates]
    fields = {"place": _place(doc._.place), "place_score": _score(doc._.place_score)}
    return Result(record, {**fields, "candidates": candidates})
