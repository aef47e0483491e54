"""A user's table of their own sites."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from scipy.spatial import KDTree

from ...geodesy import unit_vectors
from ...place import KINDS
from ...tables import POINT_COLUMNS, read_count, read_named_point, read_table
from ..names import name_key
from ..records import Site, town_radius_km

_OPTIONAL = {
    "aliases": ("aliases", "alternatenames"),
    "country": ("country", "countrycode"),
    "kind": ("kind",),
    "population": ("population",),
    "geonameid": ("geonameid",),
}
# Someone who lists a site expects it in their texts: it ranks with a city of a million.
_PROMINENCE = 6.0
_NEAR_TOWN = 200 / 6371  # radians; a site farther out, at sea say, gets no country by itself
_NO_VALUE = {"na", "n/a", "null", "none", "-"}


def read_own_sites(
    path: Path, known: Sequence[Site], report: Callable[[str], None]
) -> Iterator[Site]:
    """A site takes its country and divisions from the nearest of the `known` towns."""
    towns = [site for site in known if site.kind == "city"]
    tree = KDTree(unit_vectors([town.lat for town in towns], [town.lon for town in towns]))
    countries = {
        name_key(name): site.country
        for site in sorted(known, key=lambda site: site.population)
        if site.kind == "country"
        for name in (*site.aliases, *site.codes, site.name)
    }
    if not (rows := list(read_table(path, POINT_COLUMNS, _OPTIONAL))):
        raise ValueError(f"{path} has a header and no sites")
    for line, row in rows:
        try:
            site = _parse_site(row, countries)
        except ValueError as error:
            report(f"{path}, line {line}: left out: {error}")
            continue
        _, nearest = tree.query(
            unit_vectors(site.lat, site.lon), 20, distance_upper_bound=_NEAR_TOWN
        )
        near = (towns[i] for i in nearest if i < len(towns))
        if town := next((town for town in near if site.country in (None, town.country)), None):
            site.country = town.country
            if site.kind in ("city", "feature"):
                site.admin1_key, site.admin2_key = town.admin1_key, town.admin2_key
        yield site


def _parse_site(row: dict[str, str], countries: dict[str, str | None]) -> Site:
    name, lat, lon = read_named_point(row)
    country = row.get("country")  # "NA" is Namibia
    cells = {key: cell for key, cell in row.items() if cell.lower() not in _NO_VALUE}
    if country == "NA" and not (-30 < lat < -16 and 11 < lon < 26):
        country = None
    elif country != "NA":
        country = cells.get("country")
    if country and name_key(country) not in countries:
        raise ValueError(f"{country!r} is no country's name or ISO code")
    asked = cells.get("kind", "").lower() or "city"
    if (kind := next((kind for kind in KINDS if kind == asked), None)) is None:
        raise ValueError(f"the kind {cells['kind']!r} is none of {', '.join(KINDS)}")
    population = read_count(cells.get("population", ""))
    return Site(
        geonameid=read_count(cells.get("geonameid", "")) or None,
        name=name,
        kind=kind,
        country=countries[name_key(country)] if country else None,
        lat=lat,
        lon=lon,
        uncertainty_km=town_radius_km(population),
        population=population,
        prominence=_PROMINENCE,
        aliases=[a for a in re.split(r"\s*[|;]\s*", cells.get("aliases", "")) if a],
    )
