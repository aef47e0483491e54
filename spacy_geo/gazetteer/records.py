"""What sources give to a gazetteer, and what a look-up gives back."""

from dataclasses import dataclass, field
from enum import IntEnum
from math import log10
from typing import NamedTuple

from ..place import Kind, Place


class Match(IntEnum):
    """How a name fits a place, best first. The first four are stored."""

    NAME = 0
    ALIAS = 1
    CODE = 2  # "TX", "Calif.", "GBR"
    DEMONYM = 3
    CORE = 4  # only without a generic word such as "Province"
    PART = 5  # only without a word such as "northern"
    TYPO = 6


@dataclass(slots=True, kw_only=True)
class Site:
    """A place as a source gives it. Divisions are keyed as in GeoNames: `US.IL`, `US.IL.031`."""

    geonameid: int | None = None
    name: str
    kind: Kind
    country: str | None = None
    admin1_key: str | None = None
    admin2_key: str | None = None
    lat: float
    lon: float
    uncertainty_km: float
    population: int = 0
    prominence: float | None = None  # the log10 of a population of like fame
    is_capital: bool = False
    names_division: bool = False  # its own admin key takes its name, if no source gives a better
    aliases: list[str] = field(default_factory=list)
    codes: list[str] = field(default_factory=list)
    demonyms: list[str] = field(default_factory=list)

    def fame(self) -> float:
        return log10(1 + self.population) if self.prominence is None else self.prominence


class Division(NamedTuple):
    """The English name and ISO 3166-2 code that go with an admin1 or admin2 key."""

    key: str
    name: str
    iso_code: str | None = None


class Entry(NamedTuple):
    """A stored place. `id` is its GeoNames id, or negative where it has none."""

    id: int
    name: str
    kind: Kind
    country: str | None
    admin1_key: str | None
    admin2_key: str | None
    lat: float
    lon: float
    uncertainty_km: float
    population: int
    prominence: float
    is_capital: bool
    n_names: int
    admin1: str | None
    admin1_code: str | None
    admin2: str | None
    match: int

    @property
    def place(self) -> Place:
        return Place(
            geonameid=self.id if self.id > 0 else None,
            name=self.name,
            kind=self.kind,
            country=self.country,
            admin1=self.admin1,
            admin2=self.admin2,
            admin1_code=self.admin1_code,
            lat=self.lat,
            lon=self.lon,
            uncertainty_km=self.uncertainty_km,
            population=self.population,
        )


def town_radius_km(population: int) -> float:
    """The radius of a town with about 3,000 people to the square kilometre, and 1 km at least."""
    return round(max(1.0, (population / 10_000) ** 0.5), 1)
