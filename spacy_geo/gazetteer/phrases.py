"""Which words of a text spell a name of the default gazetteer? Evidence for the toponym model."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from .names import GENERIC, fold_words, strip_generic
from .records import Site
from .store import Gazetteer

_JOINERS = frozenset("-.'’")
_BIG_CITY, _TOWN = 100_000, 10_000


def _rank(site: Site) -> int:
    """From 0, for countries and large features, to 3, for villages."""
    if site.kind == "city":
        return 1 if site.population >= _BIG_CITY else 2 if site.population >= _TOWN else 3
    return {"admin1": 1, "admin2": 2}.get(site.kind, 0)


def list_phrases(sites: Iterable[Site]) -> Iterator[tuple[str, int | None, bool]]:
    """Rows for `Gazetteer.phrase`. A code keeps its capitals, so that "IN" is one and "in" not."""
    ranks: dict[str, int] = {}
    for site in sites:
        rank = _rank(site)
        names = [(fold_words(site.name), rank)]
        if rank < 3:  # a town's alternate names are noisy, and count for less
            lower = 3 if site.kind == "city" else rank
            names += [(fold_words(alias), lower) for alias in site.aliases if len(alias) > 4]
        if site.kind in ("admin1", "admin2"):
            names += [(strip_generic(words)[0], rank) for words, rank in names]
        phrases = [(" ".join(words), rank) for words, rank in names]
        for code in site.codes:
            is_iso_country = site.kind == "country" and code == site.country
            phrase = code if code.isalpha() and code.isupper() else " ".join(fold_words(code))
            phrases.append((phrase, 3 if is_iso_country else rank))
        for phrase, rank in phrases:
            # Nearly every short word is some town's name: "And", "Of", "To".
            is_chance = rank > 0 and len(phrase) <= 3 and phrase.islower() and not site.codes
            if phrase and phrase.isascii() and not is_chance and phrase not in GENERIC:
                ranks[phrase] = min(rank, ranks.get(phrase, rank))
    prefixes = {p[:i] for p in ranks if " " in p for i, char in enumerate(p) if char == " "}
    for phrase in sorted(ranks.keys() | prefixes):
        yield phrase, ranks.get(phrase), phrase in prefixes


class PhraseMatcher:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._phrase = lru_cache(maxsize=4096)(gazetteer.phrase)

    def prepare(self, word: str) -> tuple[str, int | None, bool]:
        """What `match` needs to know of a word. Callers may cache it."""
        key = word if word in _JOINERS else " ".join(fold_words(word))
        rank, goes_on = self._phrase(key) or (None, False)
        if word.isupper() and word.isascii() and (code := self._phrase(word)):
            rank = min(r for r in (rank, code[0]) if r is not None)
        return key, rank, goes_on

    def match(self, words: Sequence[tuple[str, int | None, bool]]) -> list[int]:
        """For each word 0, or `1 + 2 * rank` where a longest match starts and one more inside."""
        flags = [0] * len(words)
        end = 0
        for start, (phrase, rank, goes_on) in enumerate(words):
            if start < end or (rank is None and not goes_on):
                continue
            end = start + 1
            for last in range(end, min(len(words), start + 12) if goes_on else 0):
                if (key := words[last][0]) in _JOINERS:
                    continue
                phrase = f"{phrase} {key}"
                longer, goes_on = self._phrase(phrase) or (None, False)
                if longer is not None:
                    rank, end = longer, last + 1
                if not goes_on:
                    break
            if rank is not None:
                flags[start:end] = [1 + 2 * rank] + [2 + 2 * rank] * (end - start - 1)
        return flags
