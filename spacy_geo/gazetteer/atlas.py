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

# These are above the default gazetteer's counts, and bound what a full GeoNames dump costs.
_MOST_TOWNS, _MOST_IN_COUNTRY = 500_000, 60_000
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

    def misspelt(self, key: str) -> list[Entry]:
        """Places one edit away. A short key is that near to some alias of many a town."""
        found = self._find(typo_keys(key), Match.TYPO)
        return [e for e in found if len(key) > 8 or fuzz.ratio(key, core_key(e.name)) >= 65]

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

    def _centre_on_people(self, entry: Entry, side: tuple[int, int] = (0, 0)) -> Entry:
        """A country or province, with the point of the town nearest its population's centre.

        `side` keeps to a part of it, in steps north and east: (-1, 0) is the south.
        """
        key = {"country": entry.country, "admin1": entry.admin1_key}.get(entry.kind)
        if entry.kind == "admin2" and not entry.population and entry.uncertainty_km > 50:
            key = entry.admin1_key  # a district with no towns has only its province's point
        _, vectors, people, by_area = self._towns
        inside = by_area.get(key or "")
        if inside is None or entry.id < 0 or not people[inside].any():
            return entry
        if any(side):
            towards = unit_vectors(entry.lat + side[0], entry.lon + side[1])
            along = vectors[inside] @ (towards - unit_vectors(entry.lat, entry.lon))
            near, far = np.quantile(along[people[inside] > 0], [0.02, 0.98])
            inside = inside[along >= min(far, near + (far - near) * 2 / 3)]
        lat, lon, _ = centre_and_radius(vectors[inside] * people[inside, None])
        # The centre itself may lie at sea or, where an area is curved, across its border.
        central = vectors[inside][(vectors[inside] @ unit_vectors(lat, lon)).argmax()]
        lat, lon, _ = centre_and_radius(central[None])
        distances = chord_to_km(np.linalg.norm(vectors[inside] - central, axis=1))
        radius_km = max(entry.uncertainty_km, round(float(np.quantile(distances, 0.9)), 1))
        return entry._replace(lat=lat, lon=lon, uncertainty_km=radius_km)

    def nearest_town(
        self, lat: float, lon: float, areas: Iterable[str] | None = None
    ) -> tuple[Entry, float] | None:
        """The nearest town in any of the areas, or in the world, and its distance in km."""
        ids, vectors, _, by_area = self._towns
        if areas is not None:
            if not (inside := [by_area[area] for area in areas if area in by_area]):
                return None
            ids, vectors = ids[np.concatenate(inside)], vectors[np.concatenate(inside)]
        point = unit_vectors(lat, lon)
        i = (vectors @ point).argmax()
        town = self.get(int(ids[i]))
        return town and (town, float(chord_to_km(np.linalg.norm(vectors[i] - point))))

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
            words = strip_generic(fold_words(entry.name))[0] or [""]
            if entry.kind == "admin1":  # "Phra Nakhon Si Ayutthaya" is written "Ayutthaya"
                keys |= {name_key(entry.name), *(w for w in (words[0], words[-1]) if len(w) > 5)}
            elif entry.kind == "admin2" and len(words) > 1 and len(words[0]) > 6:
                keys.add(words[0])  # "Xishuangbanna Dai Autonomous Prefecture"
            if "." in area and entry.kind == "admin2":
                # Beside its province, "Mueang Nan" is written "Mueang".
                keys |= {key.removesuffix(name_key(entry.admin1 or "")) for key in keys} - {""}
            if "." in area or entry.kind == "admin1" or entry.prominence >= _WELL_KNOWN:
                for sound in map(_sound, keys):
                    index[sound[:1]].setdefault(sound, []).append(entry)
        return index

    @cached_property
    def _towns(self) -> tuple[NDArray, NDArray, NDArray, dict[str, NDArray]]:
        """Their ids, unit vectors and populations, and the positions of each area's own."""
        rows = self._query(
            "SELECT id, lat, lon, population, country, admin1_key, admin2_key FROM places "
            f"WHERE kind = 'city' ORDER BY prominence DESC, id LIMIT {_MOST_TOWNS}"
        )
        by_area = defaultdict(list)
        for i, row in enumerate(rows):
            for area in filter(None, row[4:]):
                by_area[area].append(i)
        ids, lat, lon, people = np.array([row[:4] for row in rows]).T
        return ids, unit_vectors(lat, lon), people, {k: np.array(v) for k, v in by_area.items()}
