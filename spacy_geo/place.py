"""The record that every pipe answers with."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

Kind = Literal["continent", "region", "country", "admin1", "admin2", "city", "feature"]
KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass(frozen=True, kw_only=True)
class Place:
    """A named place and its point, in degrees.

    `country` is an ISO alpha-2 code, `admin1` and `admin2` are English names, and `admin1_code` is
    from ISO 3166-2. `uncertainty_km` is the place's rough radius: a country's centre is no exact
    point.
    """

    geonameid: int | None = None
    name: str
    kind: Kind
    country: str | None = None
    admin1: str | None = None
    admin2: str | None = None
    admin1_code: str | None = None
    lat: float
    lon: float
    uncertainty_km: float = 0.0
    population: int = 0

    def to_dict(self) -> dict[str, Any]:
        """Return the fields as plain values. `Place(**fields)` turns them back."""
        return dict(vars(self))
