"""Place names of the default gazetteer by kind, to put into training text."""

import re
from functools import cache

from ..gazetteer.default import open_default
from ..gazetteer.names import GENERIC

_PLAIN_NAME = re.compile(r"[^\W\d]+(?:[ '’-][^\W\d]+){0,3}")
_SHORT_FORMS = "USA USA USA US UK UK U.S. U.S.A. U.K. UAE DRC PNG Korea USSR Holland England"
# The kinds that can stand for any place.
ANY_PLACE = ("country", "area", "province", "district", "city", "town", "village")


@cache
def name_pools() -> dict[str, list[str]]:
    gazetteer = open_default()
    provinces, towns = gazetteer.entries("admin1"), gazetteer.entries("city")
    countries = gazetteer.entries("country")
    areas = [*gazetteer.entries("region"), *gazetteer.entries("feature")]
    large = [entry for entry in countries if entry.population >= 5_000_000]
    most_studied = [entry for entry in provinces if entry.country in ("US", "CN", "IN", "BR", "AU")]
    pools = {
        "country": [entry.name.removeprefix("The ") for entry in countries + large],
        "area": [entry.name for entry in areas],
        "province": [bare_name(entry.name) for entry in provinces + 10 * most_studied],
        "district": [bare_name(entry.name) for entry in gazetteer.entries("admin2")],
        "city": [entry.name for entry in towns if entry.population >= 100_000],
        "town": [entry.name for entry in towns],
        # Most real villages are not in the gazetteer, so some names must come without its flag.
        "village": [a.name[:3] + b.name[2:] for a, b in zip(towns[::5], towns[3::5], strict=False)],
        "state": [entry.name for entry in provinces if entry.country == "US"],
    }
    pools = {kind: list(filter(_PLAIN_NAME.fullmatch, names)) for kind, names in pools.items()}
    pools["country"] += _SHORT_FORMS.split()
    pools["code"] = [
        e.admin1_code[3:] for e in provinces if e.admin1_code and e.country in ("US", "CA")
    ]
    pools["surname"] = [name for name in pools["town"][::5] + pools["village"] if name.isalpha()]
    return pools


@cache
def kinds_by_name() -> dict[str, str]:
    """The pool of each well-known name."""
    pools = name_pools()
    return {name: kind for kind in ("city", "province", "country", "code") for name in pools[kind]}


def bare_name(name: str) -> str:
    """SemEval's spans leave out "Province" and "County"."""
    words = name.split()
    if len(words) > 1 and words[-1].lower() in GENERIC:
        return " ".join(words[:-1])
    return "" if words[0].lower() in GENERIC else name
