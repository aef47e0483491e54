"""Parks, field stations and former provinces that records name and the gazetteer lacks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from ..gazetteer.atlas import Atlas
from ..gazetteer.names import fold_words, join_key
from ..gazetteer.records import Entry, Match
from .territories import entry_of, read_data
from .vocabulary import COMMON, LANDMARKS

_IN_ONE_PROVINCE_KM = 40.0


def find_landmarks(key: str, atlas: Atlas) -> Iterator[Entry]:
    """A landmark found without its last words, as "Kruger" is, has the match CORE."""
    return (_in_province(entry, atlas) for entry in _index().get(key, ()))


@cache
def _index() -> dict[str, Sequence[Entry]]:
    index: dict[str, list[Entry]] = defaultdict(list)
    for row in read_data("landmarks.csv"):
        entry = entry_of(row, "feature", row["country"])
        for words in map(fold_words, row["names"].split("|")):
            index[join_key(words)].append(entry)
            core = [word for word in words if word not in LANDMARKS]
            if core != words and not COMMON.issuperset(core):
                index[join_key(core)].append(entry._replace(match=Match.CORE))
    return dict(index)


@cache
def _in_province(entry: Entry, atlas: Atlas) -> Entry:
    nearest = atlas.nearest_town(entry.lat, entry.lon, [entry.country or ""])
    if nearest is None or entry.uncertainty_km > _IN_ONE_PROVINCE_KM or nearest[1] > 100:
        return entry
    town = nearest[0]
    return entry._replace(
        admin1_key=town.admin1_key, admin1=town.admin1, admin1_code=town.admin1_code
    )
