"""A gazetteer that also answers by area: near spellings in a country, and the town by a point."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from ..geodesy import centre_and_radius, chord_to_km, unit_vectors
from .names import core_key, fold_words, name_key, strip_generic, typo_keys
from .records import Entry, Match
from .store import _PLACES, Gazetteer

_MOST_IN_COUNTRY = 60_000  # above any country of the default gazetteer; bounds a full dump
_SIMILARITY = 85
_WELL_KNOWN = 4.3  # a prominence: 20,000 people
_SOUNDS = [
    (re.compile(pattern), sound)
    for pattern, sound in [
        (r"(?<=[bdgkptl])h", ""), (r"[cq]", "k"), (r"ee|y", "i"), (r"oo|ou", "u"), (r"w", "v"),
        (r"(.)\1", r"\1"), (r"(?<=....)sk(?:i|aia|oi)$", ""),
    ]
]  # fmt: skip


def _sound(key: str) -> str:
    """A key without the differences that romanisations of one name usually have."""
    for pattern, sound in _SOUNDS:
        key = pattern.sub(sound, key)
    return key


class Atlas(Gazetteer):
    """An area is a country's code, such as `TH`, or a province's key, such as `TH.38`."""

    def __init__(self, path: str | Path) -> None:
        super().__init__(path)
        self.named = lru_cache(maxsize=20_000)(lambda key: self._find([key]))
        self.places_in = cache(self._places_in)
        self.on_people = cache(self._centre_on_people)
        self._sounds_in = cache(self._index_sounds)
        self._towns_in = cache(self._list_towns)

    def misspelt(self, key: str) -> list[Entry]:
        return self._find(typo_keys(key), Match.TYPO)

    def sounding_like(self, key: str, area: str) -> list[Entry]:
        """The places of the area whose names are most like `key`, if any is close."""
        sound = _sound(key)
        index = self._sounds_in(area).get(sound[:1], {})
        best = process.extractOne(sound, index.keys(), scorer=fuzz.ratio, score_cutoff=_SIMILARITY)
        return [entry._replace(match=Match.TYPO) for entry in index[best[0]]] if best else []

    def division(self, key: str | None) -> Entry | None:
        """The country, province or district with this code or key."""
        if not key:
            return None
        kind = ("country", "admin1", "admin2")[key.count(".")]
        found = [entry for entry in self.places_in(key) if entry.kind == kind]
        return max(found, key=lambda entry: entry.id > 0, default=None)  # not a former province

    def _centre_on_people(self, entry: Entry) -> Entry:
        """A province with the centre of its population as its point. Call it as `on_people`."""
        is_current = entry.kind == "admin1" and entry.id > 0 and entry.admin1_key
        inside = self.places_in(entry.admin1_key or "") if is_current else []
        towns = [town for town in inside if town.kind == "city" and town.population]
        if not towns:
            return entry
        vectors = unit_vectors([town.lat for town in towns], [town.lon for town in towns])
        people = np.array([town.population for town in towns])
        lat, lon, _ = centre_and_radius(vectors * people[:, None])
        distances = chord_to_km(np.linalg.norm(vectors - unit_vectors(lat, lon), axis=1))
        radius_km = max(entry.uncertainty_km, round(float(np.quantile(distances, 0.9)), 1))
        return entry._replace(lat=lat, lon=lon, uncertainty_km=radius_km)

    def nearest_town(
        self, lat: float, lon: float, areas: Iterable[str] | None = None
    ) -> tuple[Entry, float] | None:
        """The nearest town in any of the areas, or in the world, and its distance in km."""
        found = []
        for ids, vectors in [self._towns] if areas is None else map(self._towns_in, areas):
            if len(ids):
                point = unit_vectors(lat, lon)
                i = (vectors @ point).argmax()
                found.append((float(chord_to_km(np.linalg.norm(vectors[i] - point))), int(ids[i])))
        town = self.get(min(found)[1]) if found else None
        return (town, min(found)[0]) if town else None

    def _places_in(self, area: str) -> list[Entry]:
        if "." in area:
            wider = self.places_in(area.rpartition(".")[0])
            return [entry for entry in wider if area in (entry.admin1_key, entry.admin2_key)]
        order = "p.kind IN ('city', 'feature'), p.prominence DESC, p.id"
        sql = f"{_PLACES} WHERE p.country = ? ORDER BY {order} LIMIT {_MOST_IN_COUNTRY}"
        return [Entry._make(row) for row in self._query(sql, area)]

    def _index_sounds(self, area: str) -> dict[str, dict[str, list[Entry]]]:
        """By first letter, and then by sound."""
        index: dict[str, dict[str, list[Entry]]] = defaultdict(dict)
        for entry in self.places_in(area):
            keys = {core_key(entry.name)}
            if entry.kind == "admin1":  # "Phra Nakhon Si Ayutthaya" is written "Ayutthaya"
                words = strip_generic(fold_words(entry.name))[0]
                keys |= {word for word in words[:1] + words[-1:] if len(word) > 5}
            if "." in area and entry.kind == "admin2":
                # Beside its province, "Mueang Nan" is written "Mueang".
                keys |= {key.removesuffix(name_key(entry.admin1 or "")) for key in keys} - {""}
            if "." in area or entry.kind == "admin1" or entry.prominence >= _WELL_KNOWN:
                for sound in map(_sound, keys):
                    index[sound[:1]].setdefault(sound, []).append(entry)
        return index

    def _list_towns(self, area: str) -> tuple[NDArray, NDArray]:
        return _vectors([(e.id, e.lat, e.lon) for e in self.places_in(area) if e.kind == "city"])

    @cached_property
    def _towns(self) -> tuple[NDArray, NDArray]:
        sql = "SELECT id, lat, lon FROM places WHERE kind = 'city' AND population > 0"
        return _vectors(self._query(sql))


def _vectors(towns: list[tuple[int, float, float]]) -> tuple[NDArray, NDArray]:
    ids, lat, lon = np.array(towns).reshape(-1, 3).T
    return ids, unit_vectors(lat, lon)
