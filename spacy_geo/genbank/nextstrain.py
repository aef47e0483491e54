"""Nextstrain's `division` and `location` columns, and the `lat_longs.tsv` that goes with them."""

from collections import Counter
from collections.abc import Iterable, Iterator

from anyascii import anyascii

from ..gazetteer.atlas import Atlas
from ..gazetteer.records import Entry

COLUMNS = ("division", "location")


class Geography:
    """Augur knows a place by its name alone, in any case, so namesakes get different names."""

    def __init__(self, entries: Iterable[Entry], atlas: Atlas) -> None:
        self._levels = {entry: _split(entry, atlas) for entry in dict.fromkeys(entries)}
        self._names = [
            _name_apart(filter(None, (levels[i] for levels in self._levels.values())))
            for i in range(len(COLUMNS))
        ]

    def columns(self, entry: Entry | None) -> dict[str, str]:
        levels = self._levels[entry] if entry else (None, None)
        return {
            column: names[place] if place else ""
            for column, names, place in zip(COLUMNS, self._names, levels, strict=True)
        }

    def lat_longs(self) -> Iterator[str]:
        for column, names in zip(COLUMNS, self._names, strict=True):
            for place, name in sorted(names.items(), key=lambda item: item[1]):
                yield f"{column}\t{name}\t{place.lat}\t{place.lon}\n"


def _split(entry: Entry, atlas: Atlas) -> tuple[Entry | None, Entry | None]:
    """Points near one town share its name, and so they share its point."""
    place = atlas.get(entry.id) or entry._replace(match=0)
    division = place if entry.kind == "admin1" else atlas.division(entry.admin1_key)
    is_location = entry.kind in ("admin2", "city", "feature")
    return division and atlas.on_people(division), place if is_location else None


def _name_apart(places: Iterable[Entry]) -> dict[Entry, str]:
    names = {place: " ".join(anyascii(place.name).lstrip("'`=+-@").split()) for place in places}
    qualifiers = (
        lambda place: place.country if place.kind == "admin1" else place.admin1 or place.country,
        lambda place: f"{place.kind} at {place.lat}, {place.lon}",
    )
    bare = dict(names)
    for qualify in qualifiers:
        counts = Counter(name.lower() for name in names.values())
        for place, name in names.items():
            if counts[name.lower()] > 1:
                names[place] = f"{bare[place]} ({anyascii(qualify(place) or '')})"
    return names
