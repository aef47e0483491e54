"""Every Doc and Span attribute, declared once.

`doc.user_data` holds plain msgpack values only, so that they survive DocBin and worker processes.
Getters turn them into `Place` objects.
"""

from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc, Span

from .place import Place

TOPONYMS = "toponyms"  # the default span group
UNANNOTATED = "unannotated"  # in gold data, the span group of zones that nobody labelled
POST_SEPARATOR = "\x1e"  # between posts of one author, which `geolocate` pools into one answer

Candidates = list[tuple[Place, float]]


def _slot(owner: Doc | Span, name: str) -> tuple[dict, tuple]:
    """Where a value lives. The key has spaCy's own shape, which `Doc.from_docs` and
    `Span.as_doc` know how to shift. The name carries the version of the stored format."""
    if isinstance(owner, Doc):
        return owner.user_data, ("._.", f"spacy_geo.{name}.v1", None, None)
    return owner.doc.user_data, ("._.", f"spacy_geo.{name}.v1", owner.start_char, owner.end_char)


def _read(owner: Doc | Span, name: str) -> Any:
    data, key = _slot(owner, name)
    return data.get(key)


def _get_place(owner: Doc | Span) -> Place | None:
    fields = _read(owner, "place")
    return None if fields is None else Place(**fields)


def _set_place(owner: Doc | Span, place: Place | None) -> None:
    data, key = _slot(owner, "place")
    data[key] = None if place is None else place.to_dict()


def _get_candidates(owner: Doc | Span) -> Candidates:
    return [(Place(**fields), score) for fields, score in _read(owner, "candidates") or ()]


def _set_candidates(owner: Doc | Span, candidates: Iterable[tuple[Place, float]]) -> None:
    data, key = _slot(owner, "candidates")
    data[key] = [(place.to_dict(), float(score)) for place, score in candidates]


def _declare(owner: type[Doc] | type[Span], name: str, **how: Any) -> None:
    if not owner.has_extension(name):
        owner.set_extension(name, **how)


def declare_extensions() -> None:
    for owner in (Doc, Span):
        _declare(owner, "place", getter=_get_place, setter=_set_place)
        _declare(owner, "place_score", default=None)
        _declare(owner, "candidates", getter=_get_candidates, setter=_set_candidates)
        _declare(owner, "coordinates", default=None)  # gold only: latitude, longitude
    _declare(Span, "toponym_score", default=None)
    _declare(Doc, "countries", default=None)
    _declare(Doc, "profile_location", default=None)


declare_extensions()
