"""The label set of `geolocate`: cities, and the provinces and countries that they lie in."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .geodesy import unit_vectors
from .place import Place


class CitySet:
    """Built from JSON: `{"cities": [{"label", "place", "admin1"}], "admin1", "countries"}`.

    The last two map keys to the fields of a Place. A city's "admin1" is such a key, or null.
    """

    def __init__(self, data: Mapping[str, Any]) -> None:
        rows = data["cities"]
        self.labels: tuple[str, ...] = tuple(row["label"] for row in rows)
        self.index = {label: i for i, label in enumerate(self.labels)}
        self.cities = [Place(**row["place"]) for row in rows]
        self.provinces = [Place(**fields) for fields in data["admin1"].values()]
        self.countries = [Place(**fields) for fields in data["countries"].values()]
        self.country_codes: list[str] = list(data["countries"])
        self.province_of = _positions([row["admin1"] for row in rows], list(data["admin1"]))
        self.country_of = _positions([city.country for city in self.cities], self.country_codes)
        self._points = unit_vectors([c.lat for c in self.cities], [c.lon for c in self.cities])

    def nearest(self, lat_deg: ArrayLike, lon_deg: ArrayLike) -> NDArray[np.int64]:
        """The position of the city nearest to each point."""
        return (unit_vectors(lat_deg, lon_deg) @ self._points.T).argmax(axis=-1)

    def by_province(self, city_probs: NDArray) -> NDArray:
        return _total(city_probs, self.province_of, len(self.provinces))

    def by_country(self, city_probs: NDArray) -> NDArray:
        return _total(city_probs, self.country_of, len(self.countries))


def _positions(keys: Sequence[str | None], known: list[str]) -> NDArray[np.int64]:
    """Each key's position among the `known`, or one past the last for None."""
    index: dict[str | None, int] = {key: i for i, key in enumerate(known)}
    return np.array([index.get(key, len(known)) for key in keys])


def _total(probs: NDArray, groups: NDArray[np.int64], size: int) -> NDArray:
    return np.minimum(np.bincount(groups, probs, size + 1)[:size], 1.0)
