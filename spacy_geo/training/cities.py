"""The label set of `geolocate`, for training configs."""

from typing import Any

from spacy.util import registry

from ..gazetteer.city_labels import CITY_COUNT, build_city_labels


@registry.readers("spacy_geo.city_labels.v1")
def read_city_labels(path: str | None = None, count: int = CITY_COUNT) -> dict[str, Any]:
    return build_city_labels(path, count)
