"""A point, a radius and a population for an area, from the places inside it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ...geodesy import centre_and_radius, unit_vectors
from ..records import Site

MIN_RADIUS_KM = {"admin2": 15.0, "admin1": 25.0}


def measure_area(inside: Sequence[Site], kind: str) -> dict[str, Any]:
    points = unit_vectors([site.lat for site in inside], [site.lon for site in inside])
    lat, lon, radius_km = centre_and_radius(points)
    return {
        "lat": lat,
        "lon": lon,
        "uncertainty_km": round(max(radius_km, MIN_RADIUS_KM.get(kind, 1.0)), 1),
        "population": sum(site.population for site in inside),
    }


def group_sites(sites: Iterable[Site], keys: Callable[[Site], Iterable[Any]]) -> dict[Any, list]:
    groups = defaultdict(list)
    for site in sites:
        for key in keys(site):
            if key is not None:
                groups[key].append(site)
    return dict(groups)
