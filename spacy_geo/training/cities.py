"""The label set of `geolocate`, for training configs."""

from typing import Any

from spacy.util import registry

from ..gazetteer.city_labels import build_city_labels


@registry.readers("spacy_geo.city_labels.v1")
def read_city_labels(path: str | None = None, count: int = 3500) -> dict[str, Any]:
    return build_city_labels(path, count)
