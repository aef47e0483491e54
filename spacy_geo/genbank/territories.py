"""What INSDC calls a country: also former countries, seas, remote islands and Antarctica."""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from zlib import crc32

from ..gazetteer.atlas import Atlas
from ..gazetteer.names import name_key
from ..gazetteer.records import Entry, Match
from .areas import holds

# Lands with an ISO code of their own that records also file under their sovereign state.
_DEPENDENCIES = {
    "US": "PR GU VI AS MP", "FR": "GP MQ GF RE YT NC PF WF PM BL MF", "CN": "HK MO",
    "NL": "AW CW SX BQ", "DK": "GL FO", "NO": "SJ", "FI": "AX", "AU": "CX CC NF",
    "GB": "GI FK BM KY MS AI VG TC SH JE GG IM",
}  # fmt: skip


@dataclass(frozen=True)
class Territory:
    """The bounds of a record. A sea has no countries, and the world has no `whole` either."""

    whole: Entry | None = None
    countries: tuple[str, ...] = ()

    def admits(self, entry: Entry) -> bool:
        if self.whole is None:
            return True
        if not self.countries:  # towns on a sea's shores have too many namesakes
            return entry.kind not in ("city", "admin2") and holds(self.whole, entry)
        if self.whole.kind in ("country", "region", "continent"):
            return entry.country in self.countries
        return entry.country in self.countries and holds(self.whole, entry)

    def dependencies(self) -> list[str]:
        is_state = self.whole is not None and self.whole.kind == "country"
        return _DEPENDENCIES.get(self.countries[0], "").split() if is_state else []


WORLD = Territory()


def of_country(country: Entry) -> Territory:
    return Territory(country, (country.country or "",))


@cache
def find_territory(name: str, atlas: Atlas, typos: bool = False) -> Territory | None:
    key = name_key(name)
    if row := _territories().get(key):
        return _listed_territory(row, atlas)
    found = [e for e in atlas.named(key) if e.kind == "country" and e.match != Match.DEMONYM]
    if typos and not found and not any(e.prominence > 5 for e in atlas.named(key)):
        found = [entry for entry in atlas.misspelt(key) if entry.kind == "country"]
    best = min(found, key=lambda entry: (entry.match, -entry.population), default=None)
    return best and of_country(best)


def _listed_territory(row: dict[str, str], atlas: Atlas) -> Territory | None:
    name, countries = row["names"].split("|")[0], tuple(row["countries"].split())
    known = [e for e in atlas.named(name_key(name)) if e.kind == row["kind"]]
    if row["kind"] == "country":
        whole = atlas.division(countries[0])
    elif row["lat"]:
        whole = entry_of(row, row["kind"], countries[0] if len(countries) == 1 else None)
        whole = whole._replace(id=known[0].id) if known else whole
    else:
        whole = next(iter(known), None)
    return whole and Territory(whole, countries)


@cache
def _territories() -> dict[str, dict[str, str]]:
    rows = read_data("territories.csv")
    return {name_key(name): row for row in rows for name in row["names"].split("|")}


def read_data(name: str) -> list[dict[str, str]]:
    with (Path(__file__).with_name("data") / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=";"))


def entry_of(row: dict[str, str], kind: Any, country: str | None) -> Entry:
    name = row["names"].split("|")[0]
    return make_entry(name, kind, country, *(float(row[k]) for k in ("lat", "lon", "radius_km")))


def make_entry(
    name: str, kind: Any, country: str | None, lat: float, lon: float, radius_km: float
) -> Entry:
    """A place that the gazetteer lacks."""
    own_id = -(2**32) - crc32(f"{name} {country}".encode())
    return Entry(
        own_id, name, kind, country, None, None, lat, lon, radius_km, 0, 3.5, False, 0,
        None, None, None, Match.NAME,
    )  # fmt: skip
