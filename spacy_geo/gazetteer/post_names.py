"""The names that `geolocate` looks for in posts and profiles."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from .records import Match
from .store import Gazetteer

_MIN_ALIAS_PROMINENCE = 4.6  # a small town's other names are many, and seldom used
_MAX_FEATURE_KM = 150  # a larger region, river or range points to no city
_SHORT_FORMS = {"saint": "st", "fort": "ft", "mount": "mt"}
_SELECT = f"""
    SELECT n.key, n.match, p.lat, p.lon, p.prominence,
        CASE p.kind WHEN 'admin1' THEN p.admin1_key WHEN 'country' THEN p.country END
    FROM names n CROSS JOIN places p ON p.id = n.id
    WHERE length(n.key) > 1 AND p.country IN (SELECT value FROM json_each(?))
        AND (n.match != {Match.ALIAS:d} OR p.prominence >= {_MIN_ALIAS_PROMINENCE})
        AND (p.kind NOT IN ('region', 'feature') OR p.uncertainty_km <= {_MAX_FEATURE_KM})
"""


class PostName(NamedTuple):
    key: str
    match: int
    lat: float
    lon: float
    prominence: float
    area: str | None  # the key of a province or country


def list_post_names(gazetteer: Gazetteer, countries: Sequence[str]) -> list[PostName]:
    names = list(map(PostName._make, gazetteer._query(_SELECT, json.dumps(countries))))
    return names + [
        name._replace(key=short + name.key.removeprefix(word))
        for word, short in _SHORT_FORMS.items()
        for name in names
        if name.key.startswith(word) and len(name.key) >= len(word) + 4
    ]
