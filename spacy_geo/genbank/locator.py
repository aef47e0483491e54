"""Weighs what a record and its articles say, and picks the place."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from ..gazetteer.atlas import Atlas
from ..gazetteer.records import Entry
from .areas import agree, holds, km_to
from .findings import Finding
from .locations import Location, read_location
from .points import lies_in, lies_in_territory, place_at, read_point
from .samples import Sample
from .strains import read_strain

_SURE = 0.72
_RANK = {"article_table": 0, "article_sentence": 1, "strain": 2, "article_site": 3}


@dataclass(frozen=True)
class Stated:
    """What a record's location and `lat_lon` give by themselves. `flag` is what is amiss."""

    location: Location
    finding: Finding | None
    flag: str = ""

    def is_final(self) -> bool:
        return self.finding is not None and self.finding.source == "lat_lon"


class Locator:
    def __init__(self, atlas: Atlas, threshold: float = 0.0) -> None:
        self.atlas, self.threshold = atlas, threshold
        self.state = cache(self._state)
        self.present = cache(self._present)
        self._read_strain = cache(read_strain)

    def _state(self, text: str, lat_lon: str) -> Stated:
        point = read_point(lat_lon) if lat_lon else None
        location = read_location(text, self.atlas, point and (point.lat, point.lon))
        territory, place = location.territory, location.place
        if place and place.score < self.threshold:
            place = territory.whole and place._replace(entry=territory.whole, score=1.0)
            location = replace(location, place=place, resolved=False)
        named = place and Finding(place.entry, place.score, "geo_loc_name", text)
        if point is None:
            return Stated(location, named, lat_lon and f"lat_lon {lat_lon} is no valid point")
        if not lies_in_territory(point, territory, self.atlas):
            bounds = territory.whole.name if territory.whole else "any site"
            return Stated(location, named, f"lat_lon {lat_lon} is outside {bounds}")
        if named and named.entry != territory.whole and not lies_in(point, named.entry, self.atlas):
            entry = place_at(point, territory.whole, territory, self.atlas)
            if named.score < _SURE:  # the fault is likely ours: a namesake of an unknown village
                return Stated(location, Finding(entry, 0.9, "lat_lon", lat_lon))
            km = km_to(named.entry, point.lat, point.lon)
            flag = f"lat_lon is {km:,.0f} km from {named.entry.name}, named in {text}"
            doubtful = Finding(entry, 0.5, "lat_lon", lat_lon)
            return Stated(location, doubtful if doubtful.score >= self.threshold else named, flag)
        entry = place_at(point, named.entry if named else None, territory, self.atlas)
        return Stated(location, Finding(entry, 1.0, "lat_lon", lat_lon))

    def choose(self, sample: Sample, stated: Stated, articles: Sequence[Finding]) -> Finding | None:
        """The best-founded place inside the one stated, made finer by any other that agrees."""
        if stated.is_final():
            return stated.finding
        offers = [*articles, *self._strains(sample, stated.location)]
        offers = [
            f for f in offers if f.score >= self.threshold and _refines(stated.location, f.entry)
        ]
        if not offers:
            return stated.finding
        best, *others = sorted(offers, key=lambda found: (_RANK[found.source], -found.score))
        for other in others:
            if holds(best.entry, other.entry):
                best = other
        rivals = (f for f in offers if f.source == best.source and not agree(f.entry, best.entry))
        return replace(best, score=0.6 * best.score) if any(rivals) else best

    def _present(self, found: Finding, location: Location) -> Finding:
        """The finding as the output shows it. An area keeps a sample's own point."""
        entry = found.entry
        listed = self.atlas.get(entry.id)
        if listed and (listed.lat, listed.lon) == (entry.lat, entry.lon):
            entry = self.atlas.on_people(
                entry, location.side if found.source == "geo_loc_name" else (0, 0)
            )
        return replace(
            found, entry=entry if found.source == "correction" else location.label(entry)
        )

    def _strains(self, sample: Sample, location: Location) -> list[Finding]:
        if location.place and location.place.entry.kind == "city":
            return []
        found = []
        for name in sample.names:
            # Names that differ only in their numbers are read once.
            pattern = re.sub(
                r"\d+", lambda n: "2000" if re.fullmatch(r"(19|20)..", n[0]) else "0", name
            )
            if place := self._read_strain(
                pattern, location.territory, self.atlas, sample.organisms
            ):
                found.append(Finding(*place, "strain", name))
        return found


def _refines(location: Location, entry: Entry) -> bool:
    if location.place is None:
        return True
    stated, score = location.place
    if stated.id == entry.id:
        return entry.uncertainty_km < stated.uncertainty_km
    if stated == location.territory.whole:
        return location.territory.admits(entry)
    return holds(stated, entry) or (score < _SURE and stated.name == entry.name)
