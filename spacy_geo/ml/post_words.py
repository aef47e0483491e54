"""A batch of passages as flat arrays of words, and hashes of any stretch of them.

Stored weights depend on these hashes, so they are part of `SparseGeolocator.v1`.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from ..gazetteer.names import fold_words
from .post_text import PLACEHOLDER_WORDS, Passage, mask_private, split_post

KEY_BITS = 40
_BASE = 0x9E3779B97F4A7C15  # odd, so it has an inverse modulo 2**64
_NGRAM_SIZES = (3, 4, 5)
_MAX_PHRASE_WORDS = 4
_MIN_PART, _MAX_PART = 3, 20  # letters in a name at either end of a hashtag


def scramble(values: Any) -> Any:
    """Spread unsigned 64-bit values evenly over their high bits."""
    return (values ^ (values >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)


class SpanHasher:
    """A polynomial hash: any stretch of the text costs two look-ups."""

    def __init__(self, text: str) -> None:
        self.codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
        powers, self._inverses = (
            np.cumprod(np.full(len(text) + 1, base, np.uint64))
            for base in (_BASE, pow(_BASE, -1, 2**64))
        )
        self._sums = np.zeros(len(text) + 1, np.uint64)
        np.cumsum(self.codes * powers[:-1], out=self._sums[1:])

    def __call__(self, starts: Any, ends: Any) -> Any:
        return scramble((self._sums[ends] - self._sums[starts]) * self._inverses[starts])

    def keys(self, starts: Any, ends: Any) -> Any:
        return (self(starts, ends) >> np.uint64(64 - KEY_BITS)).astype(np.int64)


def name_keys(names: Sequence[str]) -> Any:
    """The keys that `PostWords.phrases` gives for these gazetteer keys."""
    edges = np.cumsum([0, *map(len, names)])
    return SpanHasher("".join(names)).keys(edges[:-1], edges[1:])


def ranges(starts: Any, counts: Any) -> tuple[Any, Any]:
    """All of `range(start, start + count)` in a row, and for each value which range it is of."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return np.arange(len(owners)) + (starts - np.cumsum(counts) + counts)[owners], owners


def split_cased(text: str) -> list[str]:
    # The emoji selector is a mark, and would stick to the next word.
    return split_post(mask_private(text).replace("\ufe0f", ""))


@lru_cache(maxsize=50_000)
def _fold(form: str) -> str:
    return "" if form in PLACEHOLDER_WORDS else "".join(fold_words(form))


class Phrases(NamedTuple):
    """Stretches that may name a place. `first` and `last` are words."""

    keys: Any
    first: Any
    last: Any
    letters: Any
    is_part: Any  # of a hashtag

    def take(self, which: Any) -> "Phrases":
        return Phrases(*(column[which] for column in self))


class PostWords:
    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        split = [split_cased(passage.text) for passage in passages]
        self.forms = list(chain.from_iterable(split))
        self.lengths = np.array([len(words) for words in split], int)
        self.starts = np.cumsum(self.lengths) - self.lengths
        self.owners = np.repeat(np.arange(len(split)), self.lengths)
        self.in_profile = np.array([p.is_profile for p in passages], bool)[self.owners]
        self._hash = SpanHasher(" ".join(["", *self.forms, ""]).lower())
        self._spaces = np.flatnonzero(self._hash.codes == ord(" "))  # around each word

    def characters(self) -> list[Any]:
        """Each passage's code points, in lower case and with a space between all words."""
        edges = zip(
            self._spaces[self.starts], self._spaces[self.starts + self.lengths], strict=True
        )
        return [self._hash.codes[start + 1 : end] for start, end in edges]

    @cached_property
    def initials(self) -> Any:
        """Each word's first code point, in lower case."""
        return self._hash.codes[self._spaces[:-1] + 1]

    def neighbours(self, values: Any, step: int) -> Any:
        """For each word, the value of the word `step` further on; zero past its passage's end."""
        others = np.arange(len(values)) + step
        inside = others.clip(0, len(values) - 1)
        return values[inside] * ((others == inside) & (self.owners[inside] == self.owners))

    def features(self) -> dict[str, tuple[Any, Any]]:
        """By kind: hashes, and the word that each belongs to."""
        before, after = self._spaces[:-1], self._spaces[1:]
        words = self._hash(before + 1, after) + np.uint64(1)
        profile = np.flatnonzero(self.in_profile)
        pairs = np.flatnonzero(self.owners[1:] == self.owners[:-1])
        is_word = np.array([form not in PLACEHOLDER_WORDS for form in self.forms], bool)
        ngrams = []
        for size in _NGRAM_SIZES:
            starts, owners = ranges(before, (after - before + 2 - size).clip(0) * is_word)
            ngrams.append((self._hash(starts, starts + size), owners))
        return {
            "word": (scramble(words), np.arange(len(words))),
            "profile word": (scramble(words[profile] + np.uint64(1)), profile),
            "profile": (scramble(np.ones(len(profile), np.uint64)), profile),
            "pair": (self._hash(before[pairs] + 1, after[pairs + 1]), pairs),
            "ngram": (
                np.concatenate([h for h, _ in ngrams]),
                np.concatenate([o for _, o in ngrams]),
            ),
        }

    @cached_property
    def folded(self) -> list[str]:
        """Each word as in a gazetteer key. Punctuation and placeholders are empty."""
        return list(map(_fold, self.forms))

    @cached_property
    def letters(self) -> Any:
        return np.fromiter(map(len, self.folded), int, len(self.forms))

    def phrases(self) -> Phrases:
        """Every run of up to four words, and every beginning and end of a hashtag."""
        ends = np.cumsum(self.letters)
        starts = ends - self.letters
        words = np.flatnonzero(self.letters)
        spans = []
        for more in range(_MAX_PHRASE_WORDS):
            first, last = words[: max(len(words) - more, 0)], words[more:]
            whole = self.owners[first] == self.owners[last]
            first, last = first[whole], last[whole]
            spans.append((first, last, starts[first], ends[last], np.zeros(len(first), bool)))
        tags = words[self.neighbours(self.initials, -1)[words] == ord("#")]
        counts = (self.letters[tags].clip(max=_MAX_PART + 1) - _MIN_PART).clip(0)
        sizes, which = ranges(np.full(len(tags), _MIN_PART), counts)
        tags, is_part = tags[which], np.ones(len(which), bool)
        spans.append((tags, tags, starts[tags], starts[tags] + sizes, is_part))
        spans.append((tags, tags, ends[tags] - sizes, ends[tags], is_part))
        first, last, start, end, is_part = map(np.concatenate, zip(*spans, strict=True))
        keys = SpanHasher("".join(self.folded)).keys(start, end)
        return Phrases(keys, first, last, end - start, is_part)
