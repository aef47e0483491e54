"""Which place lies in which."""

from collections.abc import Sequence
from math import asin, cos, radians, sin, sqrt

from ..gazetteer.atlas import Atlas
from ..gazetteer.records import Entry
from ..geodesy import EARTH_RADIUS_KM

NEAR_KM = 50.0
_DEPTH = {"continent": 0, "region": 1, "country": 2, "admin1": 3, "admin2": 4, "city": 5}


def km_to(entry: Entry, lat: float, lon: float) -> float:
    """As `geodesy.distance_km`, which is many times slower on one pair."""
    across = cos(radians(entry.lat)) * cos(radians(lat)) * sin(radians(entry.lon - lon) / 2) ** 2
    half_chord = sqrt(sin(radians(entry.lat - lat) / 2) ** 2 + across)
    return 2 * EARTH_RADIUS_KM * asin(min(1.0, half_chord))


def area_key(entry: Entry) -> str | None:
    """The code or key of a country or division."""
    keys = {"country": entry.country, "admin1": entry.admin1_key, "admin2": entry.admin2_key}
    return keys.get(entry.kind)


def holds(outer: Entry, inner: Entry) -> bool:
    """Whether `inner` is a smaller place inside `outer`. With no keys to go by, radii decide."""
    if _DEPTH.get(outer.kind, -1) >= _DEPTH.get(inner.kind, 9):
        return False
    if outer.kind == "country":
        return inner.country == outer.country
    if outer.kind == "admin1" and inner.admin1_key:
        return inner.admin1_key == outer.admin1_key
    is_keyed = inner.admin2_key or inner.admin1_key not in (None, outer.admin1_key)
    if outer.kind == "admin2" and is_keyed:
        return inner.admin2_key == outer.admin2_key
    return (
        inner.uncertainty_km < outer.uncertainty_km
        and km_to(outer, inner.lat, inner.lon) <= 1.3 * outer.uncertainty_km
    )


def cover(entries: Sequence[Entry], atlas: Atlas) -> Entry | None:
    """The finest of nested places, or else the smallest division that holds them all."""
    finest = [e for e in entries if not any(holds(e, other) for other in entries)]
    if len({entry.id for entry in finest}) == 1:
        return finest[0]
    for level in ("admin2_key", "admin1_key", "country"):
        keys = {getattr(entry, level) for entry in finest}
        if len(keys) == 1 and (division := atlas.division(keys.pop())):
            return division
    return None


def agree(one: Entry, other: Entry) -> bool:
    """Whether two places could be the same site."""
    return km_to(one, other.lat, other.lon) <= NEAR_KM or holds(one, other) or holds(other, one)
