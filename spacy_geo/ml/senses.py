"""Group a document's mentions into senses, by their name and by what stands next to them.

Mentions of a name share one sense, and so one answer, unless their neighbours tell them apart, as
in "Lisbon, Ohio" and "Lisbon, Portugal".
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from ..gazetteer.names import GENERIC
from .name_options import ADMIN1, COUNTRY, LOCAL, NameOptions, narrow

KINDS_ASKED = ("admin1", "admin2", "city", "feature")
N_LINK_FEATURES = 8
N_SENSE_FEATURES = len(KINDS_ASKED) + 9

_GENERIC_WORDS = "|".join(word for word in GENERIC if len(word) > 3 and word != "area")
_AFTER = re.compile(rf"\s+({_GENERIC_WORDS}|co(?=\.))\b", re.IGNORECASE)
_BEFORE = re.compile(rf"\b({_GENERIC_WORDS})\s+of\s+(?:the\s+)?\Z", re.IGNORECASE)
_LINK = re.compile(
    rf"""(?:\s+(?:{_GENERIC_WORDS}|co))?\.?\s*(?P<mark>[,(:;/-]?)\s*(?:[\d-]{{4,10}},?\s*)?
        (?P<word>(?:in|of|near)\s+(?:the\s+)?)?(?:\w+ern\s+|central\s+)?
        (?:(?:{_GENERIC_WORDS})\s+of\s+)?""",
    re.IGNORECASE | re.VERBOSE,
)
_MAX_GAP = 40
# In Thailand, South Asia and Turkey a province's central district is named after the province,
# and tables give only the first word, with the province beside it.
_SEAT_DISTRICTS = {
    **dict.fromkeys(["mueang", "muang", "meuang", "mueng"], "Mueang {}"),
    "sadar": "{} Sadar",
    "merkez": "{} Merkez",
}


@dataclass
class Sense:
    options: NameOptions
    links: Any  # (candidates, N_LINK_FEATURES)
    features: Any  # (N_SENSE_FEATURES,)
    is_qualified: bool
    mentions: list[int] = field(default_factory=list)


def find_senses(
    text: str, offsets: Sequence[tuple[int, int]], find: Callable[[str], NameOptions]
) -> list[Sense]:
    """The senses of the mentions that have candidates, in the order of their first mentions."""
    order = sorted(range(len(offsets)), key=offsets.__getitem__)
    spans = [offsets[i] for i in order]
    options, asked = _look_up(text, spans, find)
    links = [
        _LINK.fullmatch(text, end, start) if 0 <= start - end <= _MAX_GAP else None
        for (_, end), (start, _) in pairwise(spans)
    ] + [None]
    senses: dict[tuple, Sense] = {}
    for i, (start, end) in enumerate(spans):
        if options[i].entries:
            sense = _read_mention(text[start:end], i, options, asked[i], links)
            supported = sense.links[:, :6].any(axis=1).tobytes()
            key = options[i].key, options[i].entries, supported, sense.features[:6].tobytes()
            known = senses.setdefault(key, sense)
            known.links = np.maximum(known.links, sense.links)
            known.features = np.maximum(known.features, sense.features)
            known.mentions.append(order[i])
    return list(senses.values())


def _look_up(
    text: str, spans: list[tuple[int, int]], find: Callable[[str], NameOptions]
) -> tuple[list[NameOptions], list[str | None]]:
    """Each mention's options, and the kind that it asks for, as "Hubei Province" does."""
    options, asked = [], []
    names = [text[start:end] for start, end in spans]
    for i, (start, end) in enumerate(spans):
        found = find(names[i])
        if pattern := _SEAT_DISTRICTS.get(found.key):
            beside = (find(pattern.format(names[j])) for j in (i + 1, i - 1) if 0 <= j < len(names))
            found = next((whole for whole in beside if whole.is_exact), found)
        word = _AFTER.match(text, end) or _BEFORE.search(text, max(0, start - _MAX_GAP), start)
        kind = GENERIC.get(word[1].lower(), "admin2") if word else None
        if word and not found.kind_asked:  # the word may be part of the name: "Kansas City"
            longer = find(f"{names[i]} {word[1]}")
            found = longer if longer.is_exact or not found.entries else found
        options.append(found)
        asked.append(found.kind_asked or kind)
    distinct = set(options)
    named = {key for found in distinct for key in found.own_keys if key}
    narrowed = {found: narrow(found, named) for found in distinct}
    return [narrowed[found] for found in options], asked


def _read_mention(
    name: str, i: int, options: list[NameOptions], asked: str | None, links: list[re.Match | None]
) -> Sense:
    own = options[i]
    after = [j for j in (i + 1, i + 2) if all(links[i:j])]
    before = [j for j in (i - 1, i - 2) if j >= 0 and all(links[j:i])]
    columns = np.zeros((len(own.entries), N_LINK_FEATURES), "f")
    for first, neighbours in ((0, after), (3, before)):
        for j in neighbours:
            block = columns[:, first : first + 3]
            np.maximum(block, _relate(own, options[j]), out=block)
    if after:
        columns[:, 6] = _relate(own, options[i + 1])[:, :2].any(axis=1)
    columns[:, 7] = [entry.kind == asked for entry in own.entries]
    levels = [
        options[j].top_level if options[j].entries else None for j in (*after[:1], *before[:1])
    ]
    link = links[i]
    # "X, Kenya", where X is no country: the text says where X is, whether or not we know one there.
    next_level = levels[0] if link and (link["mark"] in (",", "(") or link["word"]) else None
    placed = next_level in (COUNTRY, ADMIN1) and own.top_level > next_level
    if before and (link := links[i - 1]) and link["mark"] == ":":
        placed = placed or (levels[-1] == COUNTRY and own.top_level > COUNTRY)
    contradicted = placed and not columns[:, [0, 1, 3, 4]].any()
    letters = name.replace(".", "")
    features = [
        *(asked == kind for kind in KINDS_ASKED),
        contradicted,
        letters.isupper() and len(letters) <= 4,
        placed,
        "." in name,
        min(len(letters), 12) / 6 - 1,
        own.top_level in levels,  # an item in a list of its like
        bool(before) and levels[-1] in (LOCAL, None),  # after a town, where its state would stand
        own.top_level <= COUNTRY,
        own.top_level == ADMIN1,
    ]
    is_qualified = bool(contradicted or columns[:, :6].any() or asked)
    return Sense(own, columns, np.array(features, "f"), is_qualified)


@lru_cache(maxsize=256)
def _relate(own: NameOptions, other: NameOptions) -> Any:
    """For each of our candidates: is it in a division that the other name can mean, or in such a
    country? Does it hold a place that the other name can mean?"""
    theirs = set(other.own_keys) - {None}
    holders = {
        key for areas, own_key in zip(other.areas, other.own_keys, strict=True) for key in areas
        if key and key != own_key
    }  # fmt: skip
    rows = []
    for (country, *divisions), key in zip(own.areas, own.own_keys, strict=True):
        in_division = any(area in theirs and area != key for area in divisions)
        rows.append((in_division, country in theirs and country != key, key in holders))
    return np.array(rows, "f")
