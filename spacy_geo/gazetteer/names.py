"""How names are compared: folding, abbreviations, generic words and typos."""

import re
import unicodedata
from dataclasses import dataclass
from string import ascii_lowercase

from anyascii import anyascii


class _Folding(dict[int, str]):
    """For `str.translate`: Latin letters to plain lower case, and punctuation to spaces."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        category = unicodedata.category(char)
        if 0x2B0 <= code <= 0x36F or category == "Cf":  # accents, ʻokina, soft hyphen
            folded = ""
        elif category[0] not in "LNM":
            folded = " and " if char == "&" else " "
        elif "LATIN" in unicodedata.name(char, ""):
            folded = "".join(filter(str.isalnum, anyascii(char).lower()))
        else:
            parts = unicodedata.normalize("NFKD", char).casefold()
            folded = "".join(part for part in parts if not 0x300 <= ord(part) <= 0x36F)
        self[code] = folded
        return folded


_FOLDING = _Folding()
_SPELLED_OUT = {"st": "saint", "ste": "sainte", "mt": "mount", "mts": "mountains", "ft": "fort"}
_SHORT_IN_TEXT = {
    "n": "north", "s": "south", "e": "east", "w": "west", "co": "county", "prov": "province",
    "dist": "district", "twp": "township", "rep": "republic", "is": "island", "pt": "point",
    "dept": "department",
}  # fmt: skip
_GENERIC_WORDS = {
    "admin1": "state states province provinces prefecture prefectures oblast krai kray region "
    "regions territory governorate voivodeship canton republic commonwealth autonomous sheng "
    "changwat wilaya estado provincia department departamento division emirate do ken",
    "admin2": "county counties district districts parish borough regency municipality township "
    "amphoe kabupaten municipio raion rayon shire gun gu xian subdistrict",
    "city": "city town village commune hamlet metro metropolitan downtown greater area si shi kota",
    "feature": "river lake island islands isle mount mountain mountains peninsula valley bay "
    "delta basin desert",
}
GENERIC = {word: kind for kind, words in _GENERIC_WORDS.items() for word in words.split()}
_COMPASS = re.compile(r"(?:(?:north|south)?(?:east|west)?(?:ern)?|central|mid|upper|lower)\Z")
_LINKS = {"of", "de", "del", "di", "the"}
_LINE_END_HYPHEN = re.compile(r"(?<=\w)[-\u2010\xad]\s*\n\s*(?=[a-z])")
_POSSESSIVE = re.compile(r"['’]s\Z")
MIN_TYPO_LENGTH = 6  # one edit turns a shorter name into many others
MAX_TYPO_LENGTH = 30


def fold_words(name: str) -> list[str]:
    """The name's words without case, accents or punctuation."""
    if name.isascii() and name.isalpha():
        return [name.lower()]
    return name.translate(_FOLDING).split()


def join_key(words: list[str]) -> str:
    if len(words) > 1:
        words = [_SPELLED_OUT.get(word, word) for word in words[words[0] == "the" :]]
    return "".join(words)


def name_key(name: str) -> str:
    """The index key. It has no spaces, so "Viet Nam", "Viet-\\nnam" and "VIETNAM" share one."""
    return join_key(fold_words(name))


def strip_generic(words: list[str]) -> tuple[list[str], str | None]:
    """Take "Province" or "City of" off a name, and return the kind of place that it asks for."""
    kind = None
    while len(words) > 1 and words[-1] in GENERIC:
        kind, words = kind or GENERIC[words[-1]], words[:-1]
    while len(words) > 1 and (words[0] in GENERIC or (kind and words[0] in _LINKS)):
        kind, words = kind or GENERIC.get(words[0]), words[1:]
    return words, kind


def core_key(name: str) -> str:
    return join_key(strip_generic(fold_words(name))[0])


@dataclass(frozen=True)
class Query:
    """The keys to try for a name in a text, and the kind of place that its words ask for."""

    exact: tuple[str, ...]
    core: str | None  # without generic words
    part_of: str | None  # without "northern" and the like
    kind: str | None


def parse_query(name: str) -> Query:
    name = _LINE_END_HYPHEN.sub("", name.strip())
    written = fold_words(name)
    words = fold_words(_POSSESSIVE.sub("", name))
    if len(words) > 1 and sum(len(word) == 1 for word in words) < 2:  # not "U.S." or "N.C."
        words = [_SHORT_IN_TEXT.get(word, word) for word in words]
    words = words[1:] if len(words) > 1 and words[0] == "the" else words
    exact = tuple(key for key in dict.fromkeys([join_key(written), join_key(words)]) if key)
    core, kind = strip_generic(words)
    whole = core
    while len(whole) > 1 and _COMPASS.match(whole[0]):
        whole = whole[1:]
    return Query(
        exact, join_key(core) if kind else None, join_key(whole) if whole != core else None, kind
    )


def typo_keys(key: str) -> set[str]:
    """Every key that is one deletion, insertion, substitution or swap away."""
    if not (MIN_TYPO_LENGTH <= len(key) <= MAX_TYPO_LENGTH and key.isascii()):
        return set()
    keys = set()
    for i in range(len(key) + 1):
        head, tail = key[:i], key[i:]
        keys.add(head + tail[1:])
        keys.add(head + tail[1:2] + tail[:1] + tail[2:])
        for letter in ascii_lowercase:
            keys.add(head + letter + tail)
            keys.add(head + letter + tail[1:])
    return keys - {key}
