"""Location strings: `geo_loc_name`, and the older `country`."""

import re
from dataclasses import dataclass

from ..gazetteer.atlas import Atlas
from ..gazetteer.names import GENERIC, fold_words, name_key
from ..gazetteer.records import Entry
from .mentions import Finder, Part, Phrase, split_phrases
from .resolver import Hints, Resolution, resolve
from .territories import WORLD, Territory, find_territory, of_country

_SIDE = re.compile(r"(?=..)(north|south|[ns](?=[ew]\Z))?(east|west|[ew])?(?:ern)?")
_STEPS = {"n": 1, "s": -1, "e": 1, "w": -1, " ": 0}
_PIECES = re.compile(r"[:,;/()]|\s-\s")


@dataclass(frozen=True)
class Location:
    """What a string states. It is not `resolved` if its words below the country gave nothing."""

    territory: Territory = WORLD
    place: Resolution | None = None
    resolved: bool = True
    sovereign: str | None = None  # "US" in "USA: Puerto Rico", whose territory is the island
    side: tuple[int, int] = (0, 0)  # steps north and east, as in "northern California"

    def label(self, entry: Entry) -> Entry:
        """A dependency counts as a province of the country that the record states."""
        if self.sovereign is None or self.territory.whole is None:
            return entry
        return entry._replace(
            kind={"country": "admin1", "admin1": "admin2"}.get(entry.kind, entry.kind),  # type: ignore[arg-type]
            country=self.sovereign,
            admin1=self.territory.whole.name,
            admin1_key=entry.country,
            admin1_code=None,
            admin2=entry.admin1,
        )


def read_location(text: str, atlas: Atlas, near: tuple[float, float] | None = None) -> Location:
    """`near` only chooses among namesakes."""
    territory, rest = _split_country(text.replace("\\,", ","), atlas)
    phrases, sovereign = split_phrases([Part(rest)]), None
    if dependency := _find_dependency(phrases, territory, atlas):
        territory, sovereign = dependency, territory.countries[0]
    found = resolve([Part(rest)], Finder(atlas, territory), Hints(near=near))
    if territory.whole is None:
        if found is None:
            return Location(resolved=not text)
        country = atlas.division(found.entry.country)
        return Location(of_country(country) if country else Territory(found.entry), found)
    found = found or _find_shared_feature(phrases, territory, atlas)
    place = found or Resolution(territory.whole, 1.0)
    side = _find_side(phrases, place.entry)
    says_more = not any(side) and any(
        find_territory(" ".join(p.words), atlas) != territory for p in phrases
    )
    resolved = found is not None or sovereign is not None or not says_more
    return Location(territory, place, resolved, sovereign, side)


def _find_side(phrases: list[Phrase], area: Entry) -> tuple[int, int]:
    """From a phrase that has no other words than the compass's, the area's and "region"."""
    own = {*fold_words(area.name), *GENERIC, "of", "the", "part"}
    for phrase in phrases if area.kind in ("country", "admin1") else ():
        words = "".join(word for word in fold_words(" ".join(phrase.words)) if word not in own)
        if match := _SIDE.fullmatch(words):
            north, east = (_STEPS[(letters or " ")[0]] for letters in match.groups())
            return north, east
    return 0, 0


def _find_shared_feature(
    phrases: list[Phrase], territory: Territory, atlas: Atlas
) -> Resolution | None:
    """A sea, lake or range of several countries, with the point of this one's nearest town."""
    for phrase in phrases:
        for words in (phrase.words, phrase.words[phrase.core().start :]):
            for entry in atlas.named(name_key(" ".join(words))):
                if entry.kind != "feature" or entry.country is not None:
                    continue
                town, km = atlas.nearest_town(entry.lat, entry.lon, territory.countries) or (
                    None,
                    0,
                )
                if town and km <= 1.3 * entry.uncertainty_km:
                    shore = entry._replace(country=town.country, lat=town.lat, lon=town.lon)
                    return Resolution(shore, 0.7)
    return None


def _split_country(text: str, atlas: Atlas) -> tuple[Territory, str]:
    """The country stands before the colon, or else in any part."""
    head, _, rest = text.partition(":")
    if territory := find_territory(head, atlas, typos=True):
        return territory, rest
    pieces = _PIECES.split(text)
    for typos in (False, True):
        named = {
            i: territory
            for i, piece in enumerate(pieces)
            if (territory := find_territory(piece, atlas, typos))
            and not _is_province_too(piece, territory, atlas)
        }
        if len(set(named.values())) == 1:
            return named[min(named)], ",".join(p for i, p in enumerate(pieces) if i not in named)
    return WORLD, text


def _is_province_too(name: str, territory: Territory, atlas: Atlas) -> bool:
    """As "Georgia" and "CA" are."""
    key = name_key(name)
    fame = territory.whole.prominence if territory.whole and len(key) > 2 else 0
    return any(e.kind == "admin1" and e.prominence > fame for e in atlas.named(key))


def _find_dependency(phrases: list[Phrase], territory: Territory, atlas: Atlas) -> Territory | None:
    codes = territory.dependencies()
    for phrase in phrases if codes else ():
        for name in (" ".join(phrase.words), " ".join(phrase.words[i] for i in phrase.core())):
            land = find_territory(name, atlas) if len(name) > 3 else None
            namesakes = [e for e in atlas.named(name_key(name)) if territory.admits(e)]
            # "Saint-Martin, Gers" is a village in France.
            is_plain = len(phrases) == 1 or not namesakes or " " in name.replace("Saint ", "")
            if land and land.countries[:1] and land.countries[0] in codes and is_plain:
                return land
    return None
