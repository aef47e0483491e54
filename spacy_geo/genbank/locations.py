"""Location strings: `geo_loc_name`, and the older `country`."""

import re
from dataclasses import dataclass

from ..gazetteer.atlas import Atlas
from ..gazetteer.names import name_key
from .mentions import Finder, Part, split_phrases
from .resolver import Hints, Resolution, resolve
from .territories import WORLD, Territory, find_territory, of_country

MAX_LENGTH = 1000  # characters; INSDC's longest strings have about 200
_PIECES = re.compile(r"[:,;/()]|\s-\s")


@dataclass(frozen=True)
class Location:
    """What a string states. It is not `resolved` if its words below the country gave nothing."""

    territory: Territory = WORLD
    place: Resolution | None = None
    resolved: bool = True


def read_location(text: str, atlas: Atlas, near: tuple[float, float] | None = None) -> Location:
    """`near` only chooses among namesakes."""
    if len(text) > MAX_LENGTH:
        raise ValueError(f"its location is longer than the limit of {MAX_LENGTH:,} characters")
    territory, rest = _split_country(text.replace("\\,", ","), atlas)
    hints = Hints(near=near)
    found = _resolve_in_dependency(rest, territory, atlas) or resolve(
        [Part(rest)], Finder(atlas, territory), hints
    )
    if territory.whole is None:
        country = found and atlas.division(found.entry.country)
        # With no country to confirm it, a small place is more likely a chance match.
        if found is None or (found.entry.prominence < 4 and len(split_phrases([Part(rest)])) < 2):
            return Location(resolved=not text)
        return Location(of_country(country) if country else Territory(found.entry), found)
    says_more = any(
        find_territory(" ".join(phrase.words), atlas) != territory
        for phrase in split_phrases([Part(rest)])
    )
    whole = Resolution(territory.whole, 1.0)
    return Location(territory, found or whole, found is not None or not says_more)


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


def _resolve_in_dependency(text: str, territory: Territory, atlas: Atlas) -> Resolution | None:
    """In "USA: Puerto Rico, Ponce", the island counts as a province of the country stated."""
    codes = territory.dependencies()
    for phrase in split_phrases([Part(text)]) if codes else ():
        core = phrase.core()
        names = [phrase.words, phrase.words[core.start : core.stop]]
        for name in (" ".join(words) for words in names):
            land = find_territory(name, atlas)
            if land and land.whole and land.countries[:1] and land.countries[0] in codes:
                if any(
                    e.kind in ("admin1", "admin2") and territory.admits(e)
                    for e in atlas.named(name_key(name))
                ):
                    continue
                rest = re.sub(re.escape(name), "", text, count=1)
                entry, score = resolve([Part(rest)], Finder(atlas, land)) or (land.whole, 0.95)
                kind = {"country": "admin1", "admin1": "admin2"}.get(entry.kind, entry.kind)
                entry = entry._replace(
                    kind=kind,
                    country=territory.countries[0],
                    admin1=land.whole.name,
                    admin1_key=entry.admin1_key or land.countries[0],
                    admin1_code=None,
                    admin2=entry.admin1,
                )
                return Resolution(entry, score)
    return None
