"""From the names of one site, in any order, to the finest place that agrees with them all."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import exp
from typing import NamedTuple

from ..gazetteer.records import Entry, Match
from .areas import NEAR_KM, agree, holds, km_to
from .mentions import Finder, Mention, Part, Phrase, split_phrases

_KIND_BONUS = {"country": 0.4, "admin1": 0.3}
_SURE_FIT = 0.75  # under it, a name needs a neighbour that agrees, or a well-known bearer
_WELL_KNOWN = 4.0  # a prominence: 10,000 people
_TEMPERATURE = 0.1  # with it, a namesake that is ten times as populous is e times as likely


@dataclass(frozen=True)
class Hints:
    """What else is known: belief in provinces, by key and from 0 to 1, and a point."""

    provinces: Mapping[str, float] = field(default_factory=dict)
    near: tuple[float, float] | None = None


class Resolution(NamedTuple):
    entry: Entry
    score: float


class _Reading(NamedTuple):
    """One candidate taken as the site itself."""

    total: float
    entry: Entry
    trust: float  # that the name was read rightly, namesakes apart


def resolve(
    parts: Iterable[Part], finder: Finder, hints: Hints | None = None, running: bool = False
) -> Resolution | None:
    """The place may be another country only if the finder is `foreign`."""
    hints = hints or Hints()
    mentions = find_mentions(split_phrases(parts, running), finder, hints)
    readings = [
        reading
        for mention in mentions
        for entry, fit in mention.candidates
        if (reading := _read_as(entry, fit, mention, mentions, hints))
    ]
    if finder.territory.whole is None:  # with no country, only a whole name is more than chance
        readings = [reading for reading in readings if reading.trust > _SURE_FIT]
    if not readings:
        return None
    best = max(readings, key=lambda reading: (reading.total, reading.entry.id))
    odds = [(exp((r.total - best.total) / _TEMPERATURE), r.entry) for r in readings]
    agreeing = sum(share for share, entry in odds if agree(entry, best.entry))
    return Resolution(best.entry, best.trust * agreeing / sum(share for share, _ in odds))


def find_mentions(phrases: Sequence[Phrase], finder: Finder, hints: Hints) -> list[Mention]:
    """Exact names first. A phrase that they leave unexplained is taken for a misspelling."""
    found = [finder.exact(phrase) for phrase in phrases]
    for phrase, mentions in zip(phrases, found, strict=True):
        if not _sure_entries(mentions) and all(mention.candidates for mention in mentions):
            mentions += finder.loose(phrase)
    named = [_provinces(mentions) for mentions in found]
    likely = {key for key, belief in hints.provinces.items() if belief >= 0.5}
    for i, (phrase, mentions) in enumerate(zip(phrases, found, strict=True)):
        others = likely.union(*named[:i], *named[i + 1 :])
        sure = _sure_entries(mentions)
        if not all(mention.candidates for mention in mentions):
            continue
        if not any(e.admin1_key in others or e.kind in ("admin1", "country") for e in sure):
            mentions += finder.loose(phrase, sorted(others))
    return [mention for mentions in found for mention in mentions]


def _sure_entries(mentions: Iterable[Mention]) -> list[Entry]:
    return [entry for m in mentions for entry, fit in m.candidates if fit >= _SURE_FIT]


def _provinces(mentions: Iterable[Mention]) -> set[str]:
    """The provinces named, also by way of a large town."""
    return {
        entry.admin1_key
        for mention in mentions
        for rank, (entry, _) in enumerate(mention.candidates)
        if entry.admin1_key and (entry.kind == "admin1" or (rank == 0 and entry.prominence > 4.5))
    }


def _weight(entry: Entry, fit: float) -> float:
    return fit * (1 + 0.1 * entry.prominence + _KIND_BONUS.get(entry.kind, 0.0))


def _read_as(
    entry: Entry, fit: float, mention: Mention, mentions: Sequence[Mention], hints: Hints
) -> _Reading | None:
    """Weigh a candidate, and add the weight of each other name that can lie around it."""
    # In "Songkhla, Hat Yai" the first is the province, and not a town beside the second.
    provinces = [area for area, _ in mention.candidates if area.kind == "admin1"]
    is_area_too = bool(provinces)
    if entry.match == Match.ALIAS and any(holds(area, entry) for area in provinces):
        return None  # GeoNames calls many capitals by their province's name
    offers = [
        (max(_support(entry, fit, *c, is_area_too) for c in other.candidates), other.words)
        for other in mentions
        if other.candidates and not other.words & mention.words
    ]
    used: set[int] = set()
    support = 0.0
    for offer, words in sorted(offers, key=lambda offer: -offer[0]):
        if not words & used:
            used |= words
            support += offer
    support += 0.8 * hints.provinces.get(entry.admin1_key or "", 0.0)
    if hints.near and km_to(entry, *hints.near) <= NEAR_KM + 2 * entry.uncertainty_km:
        support += 1.0
    is_distinctive = entry.match == Match.NAME and len(entry.name) > 6
    is_obscure = support < 0.4 and entry.prominence < _WELL_KNOWN and entry.kind != "admin1"
    if fit < _SURE_FIT and is_obscure and not is_distinctive:
        return None
    weight = _weight(entry, fit)
    if entry.kind == "city":  # a bare name means the town rather than the district named after it
        for district, district_fit in mention.candidates:
            if district.kind == "admin2" and district_fit <= fit and _is_seat(entry, district):
                weight = max(weight, _weight(district, district_fit) + 0.01)
    trust = 0.15 + 0.8 * min(fit + 0.1 * min(support, 1.0), 1.0)
    # A small place alone may be the namesake of a village that the gazetteer lacks.
    return _Reading(weight + support, entry, trust * (0.75 if is_obscure else 1.0))


def _is_seat(town: Entry, district: Entry) -> bool:
    """A district with no towns on record has only its province's point."""
    is_vague = not district.population and district.admin1_key == town.admin1_key
    return is_vague or holds(district, town)


def _support(entry: Entry, fit: float, other: Entry, other_fit: float, is_area_too: bool) -> float:
    weight = _weight(other, other_fit)
    if other.id == entry.id:  # "Lake Washington, Washington"; but "Kerman, Kerman" is the town
        return weight if other_fit < _SURE_FIT else 0.0
    if holds(other, entry):
        return weight
    if is_area_too or entry.kind not in ("admin2", "city") or other.country != entry.country:
        return 0.0
    km = km_to(other, entry.lat, entry.lon)
    if other.kind == "admin1":  # borders move, and a large town may since have left its province
        is_large = fit >= 0.7 and entry.prominence >= 4.7
        return 0.5 * weight if is_large and km <= 2 * other.uncertainty_km else 0.0
    if holds(entry, other):
        return 0.0
    if km <= NEAR_KM:  # the smaller of two neighbours is the site
        return weight * (0.8 if other.prominence > entry.prominence else 0.6)
    # A capital stands for its province.
    is_large = other.kind == "city" and other.prominence > max(4.5, entry.prominence)
    return 0.5 * weight if is_large and other.admin1_key == entry.admin1_key and km < 150 else 0.0
