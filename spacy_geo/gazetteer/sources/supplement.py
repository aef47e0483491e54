"""Our own two tables: regions and natural features, and names that the packages lack."""

import csv
from collections.abc import Iterator
from math import log10
from pathlib import Path
from typing import Any

from ..records import Site

DATA = Path(__file__).parent.parent / "data"


def _read_table(name: str) -> list[dict[str, Any]]:
    with (DATA / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=";"))


def read_features() -> Iterator[Site]:
    for row in _read_table("features.csv"):
        name, *aliases = row["names"].split("|")
        radius_km = float(row["radius_km"])
        yield Site(
            geonameid=int(row["geonameid"]) if row["geonameid"] else None,
            name=name,
            kind=row["kind"],
            country=row["country"] or None,
            lat=float(row["lat"]),
            lon=float(row["lon"]),
            uncertainty_km=radius_km,
            prominence=3.5 + log10(radius_km),
            aliases=aliases,
        )


def add_extra_names(sites: list[Site], iso_codes: dict[str, str | None]) -> None:
    """Rows name a country or division by its ISO code, and a continent or region by its name."""
    extra = {row["place"]: row for row in _read_table("names.csv")}
    for site in sites:
        keys = {
            "country": site.country,
            "admin1": iso_codes.get(site.admin1_key or "") if site.geonameid else None,
        }
        if site.kind != "admin2" and (row := extra.get(keys.get(site.kind, site.name))):
            for field in ("aliases", "codes", "demonyms"):
                getattr(site, field).extend(filter(None, (row[field] or "").split("|")))
