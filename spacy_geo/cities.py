"""The label set of `geolocate`: cities, and the provinces and countries that they lie in."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .geodesy import chord_to_km, unit_vectors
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
        self.points = unit_vectors([c.lat for c in self.cities], [c.lon for c in self.cities])
        # Areas are numbered through: cities, then provinces, then countries.
        self.areas = [*self.cities, *self.provinces, *self.countries]
        keys = [*data["admin1"], *data["countries"]]
        self.area_numbers = {key: i for i, key in enumerate(keys, start=len(self.cities))}

    @cached_property
    def areas_of(self) -> NDArray[np.int32]:
        """(areas, 3): the city, province and country that each area is or lies in, or -1."""
        first_province, first_country = len(self.cities), len(self.areas) - len(self.countries)
        table = np.full((len(self.areas), 3), -1, np.int32)
        table[:first_province, 0] = np.arange(first_province)
        has_province = self.province_of < len(self.provinces)
        table[:first_province, 1] = np.where(has_province, self.province_of + first_province, -1)
        table[first_province:first_country, 1] = np.arange(first_province, first_country)
        table[:, 2] = [self.area_numbers.get(area.country or "", -1) for area in self.areas]
        return table

    @cached_property
    def _tree(self) -> Any:
        from scipy.spatial import KDTree  # slow to import, and prediction does without it

        return KDTree(self.points)

    def neighbours(self, lat_deg: ArrayLike, lon_deg: ArrayLike, count: int) -> tuple[Any, Any]:
        """The positions of the cities nearest to each point, and their distances in km."""
        ranks = range(1, min(count, len(self.cities)) + 1)
        chords, positions = self._tree.query(unit_vectors(lat_deg, lon_deg), list(ranks))
        return positions, chord_to_km(chords)

    def nearest(self, lat_deg: ArrayLike, lon_deg: ArrayLike) -> NDArray[np.int64]:
        """The position of the city nearest to each point."""
        return self.neighbours(lat_deg, lon_deg, 1)[0][..., 0]

    def by_province(self, city_probs: NDArray) -> NDArray:
        return _total(city_probs, self.province_of, len(self.provinces))

    def by_country(self, city_probs: NDArray) -> NDArray:
        return _total(city_probs, self.country_of, len(self.countries))


def _positions(keys: Sequence[str | None], known: list[str]) -> NDArray[np.int64]:
    """Each key's position among the `known`, or one past the last for None."""
    index: dict[str | None, int] = {key: i for i, key in enumerate(known)}
    return np.array([index.get(key, len(known)) for key in keys])


def _total(probs: NDArray, groups: NDArray[np.int64], size: int) -> NDArray:
    return np.bincount(groups, probs, size + 1)[:size]
