"""The names in a location string or a table cell, each with the places that it can mean."""

import re
import unicodedata
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from ..gazetteer.atlas import Atlas
from ..gazetteer.names import GENERIC, Query, core_key, name_key, parse_query
from ..gazetteer.records import Entry, Match
from .landmarks import find_landmarks
from .territories import Territory
from .vocabulary import COMMON, FILLERS, LANDMARKS, PARTICLES, is_missing

_BREAK = re.compile(r"[,;:()\[\]/|\\\t\n]|\s[-–—]+\s|(?<![^\W_])[^\W_]*\d[^\W_]*")
_WORD = re.compile(r"[^\W\d_]+(?:['’`][^\W\d_]+)*|&")
_LONGEST_NAME = 7  # words
_MOST_WORDS = 60  # in one phrase; the rest is a description
_MIN_FUZZY_LENGTH = 5
_LANDMARK = 0.55
_FOREIGN = 1.25  # the quality of another country's name, which outweighs any one name at home


class Part(NamedTuple):
    """Text, and the kind of place that its column's heading asks for."""

    text: str
    kind: str | None = None


@dataclass(frozen=True)
class Phrase:
    """Words between punctuation. `start` numbers its first word among all phrases."""

    words: tuple[str, ...]
    start: int
    kind: str | None
    running: bool = False

    def core(self) -> range:
        """The words left once "near", "Province" and the like are off both ends."""
        kept = [i for i, word in enumerate(self.words) if not _is_idle(word)]
        return range(kept[0], kept[-1] + 1) if kept else range(len(self.words))


def _is_idle(word: str) -> bool:
    return (key := name_key(word)) in FILLERS or key in GENERIC


@dataclass(frozen=True)
class Mention:
    words: frozenset[int]
    candidates: list[tuple[Entry, float]]  # each with how well the words fit it, about 0 to 1


def split_phrases(parts: Iterable[Part], running: bool = False) -> list[Phrase]:
    """In `running` text, a word in lower case ends a phrase."""
    phrases, start = [], 0
    for text, kind in parts:
        for piece in _BREAK.split(unicodedata.normalize("NFC", text)):
            if running:  # "Chiang-mai"
                piece = re.sub(r"(?<=\w\w-)[a-z]", lambda letter: letter[0].upper(), piece)
            words = [] if is_missing(piece) else _WORD.findall(piece)[:_MOST_WORDS]
            for run in _capitalised_runs(words) if running else [words]:
                if run:
                    phrases.append(Phrase(tuple(run), start, kind, running))
                    start += len(run)
    return phrases


def _capitalised_runs(words: Sequence[str]) -> Iterator[list[str]]:
    run: list[str] = []
    for word in words:
        if not word.islower() or (run and (word in PARTICLES or word in GENERIC)):
            run.append(word)
        else:
            yield run
            run = []
    yield run


@dataclass(frozen=True)
class Finder:
    """With `foreign`, other countries are candidates too. `common` words are no names."""

    atlas: Atlas
    territory: Territory
    common: frozenset[str] = COMMON
    foreign: bool = False
    spelling: bool = True  # whether to allow for misspellings

    def exact(self, phrase: Phrase) -> list[Mention]:
        """The longest names in the phrase."""
        found: dict[range, list[tuple[Entry, float]]] = {}
        for length in range(min(len(phrase.words), _LONGEST_NAME), 0, -1):
            for start in range(len(phrase.words) - length + 1):
                span = range(start, start + length)
                if any(span[0] in longer and span[-1] in longer for longer in found):
                    continue
                if (candidates := self._candidates(phrase, span)) is not None:
                    found[span] = candidates
        named = {i for span, candidates in found.items() if candidates for i in span}
        return [
            _mention(phrase, span, candidates, _coverage(phrase, span, named))
            for span, candidates in found.items()
        ]

    def loose(self, phrase: Phrase, provinces: Sequence[str] | None = None) -> list[Mention]:
        """Stretches of the phrase as misspelt names: in the provinces, or else in the country."""
        found = []
        kind = parse_query(" ".join(phrase.words)).kind or phrase.kind
        for span in self._stretches(phrase) if self.spelling else ():
            words = phrase.words[span.start : span.stop]
            key, coverage = core_key(" ".join(words)), _coverage(phrase, span, span)
            if len(key) < _MIN_FUZZY_LENGTH or self._is_common(words) or coverage == _LANDMARK:
                continue
            areas = self.territory.countries if provinces is None else provinces
            entries = [entry for area in areas for entry in self.atlas.sounding_like(key, area)]
            if provinces is None and not phrase.running:
                entries += filter(self.territory.admits, self.atlas.misspelt(key))
            if provinces is None and coverage < 1:  # some town is always like one word of many
                entries = [entry for entry in entries if entry.kind != "city"]
            if candidates := [(e, _kind_fit(kind, e)) for e in entries if e.kind != "country"]:
                found.append(_mention(phrase, span, candidates, 0.7 * coverage))
        return found

    def _stretches(self, phrase: Phrase) -> list[range]:
        """The whole, its core, what lies between common words, and the words of a short one."""
        count = len(phrase.words)
        stops = [-1, *(i for i in range(count) if self._is_common(phrase.words[i : i + 1])), count]
        spans = [range(count), phrase.core(), *(range(a + 1, b) for a, b in pairwise(stops))]
        spans += [range(i, i + 1) for i in range(count) if count < 4 and len(phrase.words[i]) > 5]
        return list(dict.fromkeys(spans))

    def _is_common(self, words: Iterable[str]) -> bool:
        return all((key := name_key(word)) in self.common or key in GENERIC for word in words)

    def _candidates(self, phrase: Phrase, span: range) -> list[tuple[Entry, float]] | None:
        """None if the words are no name. No candidates if they name nothing inside the bounds."""
        words = phrase.words[span.start : span.stop]
        query = parse_query(" ".join(words))
        named = list(self._named(phrase, span, query))
        whole = self.territory.whole
        if whole and any(entry.id == whole.id and exact for entry, exact in named):
            return []
        if query.kind == "feature" and any(e.kind == "feature" and exact for e, exact in named):
            named = [(entry, exact) for entry, exact in named if exact]  # "Delaware Bay"
        found = []
        for entry, exact in named:
            if self.territory.admits(entry) and not (whole and entry.id == whole.id):
                found.append((entry, _fit(entry, exact, query, phrase, span)))
        abroad = [entry for entry, exact in named if exact and not self.territory.admits(entry)]
        if self.foreign and not any(entry.kind in ("admin1", "country") for entry, _ in found):
            found += [(entry, _FOREIGN) for entry in abroad if entry.kind == "country"]
        # "Gulf of Mexico" is no mention of Mexico, Missouri.
        is_taken = len(words) > 1 and any(entry.kind in ("feature", "region") for entry in abroad)
        return found if found or is_taken else None

    def _named(self, phrase: Phrase, span: range, query: Query) -> Iterator[tuple[Entry, bool]]:
        """Places anywhere that the words can mean, and whether they do so with no word left out."""
        words = phrase.words[span.start : span.stop]
        is_whole, is_common = len(words) == len(phrase.words), self._is_common(words)
        for key in dict.fromkeys(filter(None, (*query.exact, query.core))):
            exact = key in query.exact
            for entry in (*self.atlas.named(key), *find_landmarks(key, self.atlas)):
                if entry.match == Match.CODE:
                    fits = _may_be_code(entry, key, phrase, span)
                elif len(key) < 3 or (phrase.running and len(key) < 5 and words[0].isupper()):
                    is_own = is_whole and entry.match == Match.NAME and len(key) > 1
                    fits = is_own and not phrase.running
                else:
                    fits = not is_common or _may_be_common(entry, phrase, span, exact)
                if fits and entry.match != Match.DEMONYM:
                    yield entry, exact


def _may_be_code(entry: Entry, key: str, phrase: Phrase, span: range) -> bool:
    """A code stands alone, or in capitals at one end of a name."""
    if entry.kind not in ("admin1", "country") or len(key) < 2:
        return False
    if entry.kind == "country" and len(key) == 2 and key not in ("uk", "us"):
        return False
    if len(span) == len(phrase.words):
        return not phrase.running or len(key) > 3 or phrase.words[0].isupper()
    is_first = span.start == 0 and phrase.words[span.stop][0].isupper()
    return phrase.words[span.start].isupper() and (is_first or span.stop == len(phrase.words))


def _may_be_common(entry: Entry, phrase: Phrase, span: range, is_exact: bool) -> bool:
    """A province can be called "Central" and a county "Lake County"; "Forest" is no village."""
    if len(span) > 1:
        return is_exact or entry.kind == "admin1"
    is_expected = entry.kind in ("admin1", phrase.kind) or entry.prominence > 5.3
    return len(phrase.words) == 1 and is_expected


def _mention(
    phrase: Phrase, span: range, candidates: list[tuple[Entry, float]], share: float
) -> Mention:
    ranked = sorted(candidates, key=lambda pair: pair[1])
    own_share = {"feature": 1.0} if share == _LANDMARK else {}  # "Kruger Park"
    best = {entry.id: (entry, fit * own_share.get(entry.kind, share)) for entry, fit in ranked}
    # In "Nanjing city of Jiangsu", "city" could go with either name, and so belongs to neither.
    own = [i for i in span if not _is_idle(phrase.words[i])] or span
    words = frozenset(phrase.start + i for i in own)
    return Mention(words, sorted(best.values(), key=lambda pair: -pair[0].prominence))


def _coverage(phrase: Phrase, span: range, named: Container[int]) -> float:
    """Less for a name among words that name nothing, and less again for that of a landmark."""
    before = [word for word in phrase.words[: span.start] if word not in PARTICLES]
    if any(name_key(word) in LANDMARKS for word in (*before[-1:], *phrase.words[span.stop :][:1])):
        return _LANDMARK
    rest = (word for i, word in enumerate(phrase.words) if i not in named)
    return 1.0 if all(map(_is_idle, rest)) else 0.72


def _fit(entry: Entry, is_exact: bool, query: Query, phrase: Phrase, span: range) -> float:
    asked = query.kind if not is_exact or entry.kind == "admin2" else None
    fit = _kind_fit(asked or phrase.kind, entry)
    if not is_exact:  # "Moscow region" is Moscow Oblast rather than Moscow
        is_titled = entry.kind == asked and core_key(entry.name) != name_key(entry.name)
        fit *= 1.0 if is_titled else 0.95
    if entry.match == Match.ALIAS and entry.kind != "admin1":
        fit *= 0.85
    if entry.match == Match.CORE and _coverage(phrase, span, span) != _LANDMARK:
        fit *= 0.6  # "Santa Rita" alone is seldom the mountains
    return fit


def _kind_fit(asked: str | None, entry: Entry) -> float:
    if asked is None or entry.kind == "country":
        return 1.0
    if asked == entry.kind:
        return 1.2
    if asked == "feature":  # "Hainan Island" is Hainan, but "Mud Lake" is not Mud
        return 0.9 if entry.kind == "admin1" else 0.55
    # One country's "district" or "region" is another's province.
    return 0.75 if "city" in (asked, entry.kind) else 0.9
