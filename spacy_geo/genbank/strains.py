"""Places in strain names: `A/duck/Hunan/1/2013`, `WNV/bird/Larimer-CO-USA/2013`, `Kunming-12`."""

import re

from ..gazetteer.atlas import Atlas
from ..gazetteer.names import fold_words, name_key
from ..gazetteer.records import Match
from .mentions import Finder, Part
from .resolver import Resolution, resolve
from .territories import WORLD, Territory, find_territory
from .vocabulary import COMMON

_INFLUENZA = re.compile(r"(?:^|[\s(])[ABCD]\s*/(?=[^/]+/[^/]+/)(.*)")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_PIECE = re.compile(r"[^\W\d_]+(?:[ _'][^\W\d_]+)*|\d+")
_BESIDE_CODE = re.compile(r"[ _](?=[A-Z]{1,3}(?![^\W\d_]))|(?<=(?<![^\W\d_])[A-Z]{2})[ _]")
_LONGEST = 200  # characters
_LARGE_TOWN = 4.7  # a prominence: 50,000 people
_MIN_LETTERS = 4


def read_strain(
    name: str, territory: Territory, atlas: Atlas, organisms: str = ""
) -> Resolution | None:
    """`organisms` holds the host's and the pathogen's names: "Zika" and "turkey" are no places."""
    if len(name) > _LONGEST:
        return None
    if match := _INFLUENZA.search(name):
        return _read_influenza(match[1].split("/"), territory, atlas)
    own_words = frozenset(fold_words(organisms))
    pieces = [
        p
        for p in _PIECE.findall(_BESIDE_CODE.sub("/", name))
        if not own_words.issuperset(fold_words(p))
    ]
    lands = {i: land for i, piece in enumerate(pieces) if (land := _country(piece, name, atlas))}
    country = None
    if territory.whole is None:
        if len(set(lands.values())) != 1:
            return None
        territory = lands[min(lands)]
        country = territory.whole and Resolution(territory.whole, 0.6)
    # Two letters are a state only beside their country, as in "USA/GA/2014".
    beside = {i + step for i, land in lands.items() if land == territory for step in (-1, 1)}
    parts = [
        Part(piece)
        for i, piece in enumerate(pieces)
        if (len(piece) >= _MIN_LETTERS and not piece.islower())
        or (i in beside and _is_code(piece, name))
    ]
    found = resolve(parts, Finder(atlas, territory, COMMON | own_words, spelling=False))
    if found is None or not _is_sure(found, len(parts)):
        return country
    return Resolution(found.entry, 0.8 * found.score)


def _read_influenza(fields: list[str], territory: Territory, atlas: Atlas) -> Resolution | None:
    """The place follows the host, and a human strain names no host."""
    names = [field.strip() for field in fields[:2] if not re.search(r"\d", field)]
    if len(fields) == 3 and len(names) == 2 and not _is_host(names[0]):
        names.reverse()  # "A/Texas/UR/2006"
    for name in reversed(names[len(fields) > 3 and len(names) == 2 :]):
        land = find_territory(name, atlas) if len(name) > 2 else None
        if land and land.whole and territory == WORLD and name_key(name) != "georgia":
            return Resolution(land.whole, 0.85)
        found = resolve([Part(name)], Finder(atlas, territory))
        if found and (territory.whole or (found.entry.prominence >= 4 and found.score > 0.5)):
            return Resolution(found.entry, 0.85 * found.score)
    return None


def _is_host(name: str) -> bool:
    return name.islower() or name_key(name) in COMMON or name_key(name) == "turkey"


def _country(piece: str, name: str, atlas: Atlas) -> Territory | None:
    """Three capitals are a country's code only in a name that has fields and a year."""
    if len(piece) > 3:
        return find_territory(piece, atlas) if piece[0].isupper() else None
    is_code = piece in ("US", "USA", "UK") or (
        len(piece) == 3 and piece.isupper() and name.count("/") > 1 and _YEAR.search(name)
    )
    return find_territory(piece, atlas) if is_code else None


def _is_code(piece: str, name: str) -> bool:
    return piece.isupper() and re.search(rf"(?<![^\W_]){piece}(?![^\W_])", name) is not None


def _is_sure(found: Resolution, parts: int) -> bool:
    """Strain names are full of short codes, and some village is called by each."""
    entry = found.entry
    if entry.kind == "admin1":
        return True
    is_confirmed = parts > 1 and found.score > 0.9
    return entry.match <= Match.ALIAS and (
        entry.prominence >= _LARGE_TOWN + entry.match
        or (is_confirmed and entry.match == Match.NAME)
    )
