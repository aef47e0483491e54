"""Building the label set of `geolocate`, from the gazetteer's towns or from a user's table."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from ..geodesy import EARTH_RADIUS_KM, unit_vectors
from ..tables import POINT_COLUMNS, read_named_point, read_table
from .default import open_default
from .names import fold_words
from .records import Entry, town_radius_km

CITY_COUNT = 5000
_PROVINCE_FOLD_KM, _COUNTRY_FOLD_KM = 30.0, 10.0
_MIN_POPULATION = 5000


def build_city_labels(path: str | None = None, count: int = CITY_COUNT) -> dict[str, Any]:
    """The `count` largest cities, or those of a table with `name`, `lat`, `lon` and, if wanted,
    `label`. The result is what `CitySet` takes."""
    gazetteer = open_default()
    towns = gazetteer.entries("city")
    labelled = _read_cities(Path(path), towns) if path else _label(fold_towns(towns, count))
    provinces = {e.admin1_key: e for e in gazetteer.entries("admin1") if e.id > 0}
    countries = {e.country: e for e in gazetteer.entries("country")}
    cities = labelled.values()
    return {
        "cities": [
            {"label": label, "place": city.place.to_dict(), "admin1": city.admin1_key}
            for label, city in labelled.items()
        ],
        "admin1": _used(provinces, [city.admin1_key for city in cities]),
        "countries": _used(countries, [city.country for city in cities]),
    }


def _used(areas: dict[Any, Entry], keys: Sequence[str | None]) -> dict[str, dict[str, Any]]:
    return {key: areas[key].place.to_dict() for key in sorted(areas.keys() & set(keys))}


def _tree(towns: Sequence[Entry]) -> KDTree:
    return KDTree(unit_vectors([town.lat for town in towns], [town.lon for town in towns]))


def fold_towns(towns: Sequence[Entry], count: int) -> list[Entry]:
    """Each town, largest first, takes in the smaller ones nearby: further in its own province.

    The `count` most populous of these groups stay, among them the largest of every country.
    """
    towns = [town for town in towns if town.population >= _MIN_POPULATION or town.is_capital]
    towns.sort(key=lambda town: -town.population)
    tree = _tree(towns)
    free = np.ones(len(towns), bool)
    groups = []
    for i, town in enumerate(towns):
        if free[i]:
            near, close = (
                tree.query_ball_point(tree.data[i], km / EARTH_RADIUS_KM)
                for km in (_PROVINCE_FOLD_KM, _COUNTRY_FOLD_KM)
            )
            near = [j for j in near if towns[j].admin1_key == town.admin1_key]
            members = [j for j in {*near, *close} if free[j] and towns[j].country == town.country]
            free[members] = False
            groups.append((sum(towns[j].population for j in members), town))
    ranked = [town for _, town in sorted(groups, key=lambda group: -group[0])]
    leaders = {town.country: town.id for town in reversed(ranked)}
    ranked.sort(key=lambda town: leaders[town.country] != town.id)
    return ranked[:count]


def _key(city: Entry) -> str:
    province = (city.admin1_key or "").partition(".")[2] or "00"
    return f"{' '.join(fold_words(city.name))}-{province}-{city.country}".lower()


def _label(cities: Sequence[Entry]) -> dict[str, Entry]:
    labelled: dict[str, Entry] = {}
    for city in cities:
        twin = city._replace(name=f"{city.name} {city.id}")
        labelled[_key(twin if _key(city) in labelled else city)] = city
    return labelled


def _read_cities(path: Path, towns: Sequence[Entry]) -> dict[str, Entry]:
    """A user's city has the province and country of the nearest town, and its id if it is that."""
    tree = _tree(towns)
    labelled: dict[str, Entry] = {}
    for line, row in read_table(path, POINT_COLUMNS, {"label": ["label"]}):
        try:
            name, lat, lon = read_named_point(row)
        except ValueError as error:
            raise ValueError(f"{path}, line {line}: {error}") from error
        _, nearest = tree.query(unit_vectors(lat, lon), k=20)
        same = [towns[i] for i in nearest if fold_words(towns[i].name) == fold_words(name)]
        unknown = towns[nearest[0]]._replace(id=-1, population=0, uncertainty_km=town_radius_km(0))
        city = (same[0] if same else unknown)._replace(name=name, lat=lat, lon=lon)
        label = row.get("label") or _key(city)
        if label in labelled:
            raise ValueError(f"{path}, line {line}: the label {label!r} is there twice")
        labelled[label] = city
    if not labelled:
        raise ValueError(f"{path} has no cities")
    return labelled
