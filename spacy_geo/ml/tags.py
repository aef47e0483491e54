"""The output that all toponym models share, and the way between its tags and spans."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..words import Words, normalise_word

OUTSIDE, BEGIN, INSIDE = range(3)
N_TAGS = 3
UNKNOWN = -1
MIN_SCORE = 0.01  # spans less likely than this are not listed, whatever the threshold
UNCALIBRATED = (1.0, 0.0)
_CLIP = 0.001
_PULL = 0.5  # how far a mention's logit moves to the mean of its name's. Chosen on dev data.

Offsets = Iterable[tuple[int, int]]


@dataclass(frozen=True)
class WordTags:
    """One document's words: their offsets, (words, 3) logits for their tags, and their text."""

    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    logits: Any
    forms: Sequence[str] = ()

    @classmethod
    def of(cls, words: Words, logits: Any = None) -> Self:
        return cls(words.starts, words.ends, logits, words.forms)

    def covering(self, start: int, end: int) -> slice:
        """The words that share a character with the range."""
        return slice(self.ends.searchsorted(start, "right"), self.starts.searchsorted(end))


def encode_spans(words: WordTags, spans: Offsets, unannotated: Offsets) -> NDArray[np.int64]:
    """The gold tag of each word, UNKNOWN in unannotated zones."""
    tags = np.full(len(words.starts), OUTSIDE)
    for zone in unannotated:
        tags[words.covering(*zone)] = UNKNOWN
    for span in spans:
        inside = tags[words.covering(*span)]
        inside[:] = INSIDE
        inside[:1] = BEGIN
    return tags


def decode_spans(
    probs: NDArray[np.float32],
    forms: Sequence[str],
    threshold: float,
    calibration: Sequence[float] = UNCALIBRATED,
) -> list[tuple[int, int, float]]:
    """Spans of words, as (start, end, probability), in order. The likelier of two rivals wins.

    `calibration` is the slope and the shift of a span's logit.
    """
    listed = list(_list_spans(probs, MIN_SCORE))
    names = [tuple(map(normalise_word, forms[start:end])) for _, start, end in listed]
    logits = _pool_by_name(names, to_logit(np.array([score for score, _, _ in listed])))
    scores = 1 / (1 + np.exp(-(calibration[0] * logits + calibration[1])))
    taken = np.zeros(len(probs), bool)
    spans = []
    for i in np.argsort(-scores, kind="stable").tolist():
        _, start, end = listed[i]
        if scores[i] >= threshold and not taken[start:end].any():
            taken[start:end] = True
            spans.append((start, end, float(scores[i])))
    return sorted(spans)


def to_logit(probs: Any) -> Any:
    clipped = np.clip(probs, _CLIP, 1 - _CLIP)
    return np.log(clipped / (1 - clipped))


def _pool_by_name(names: Sequence[Hashable], logits: Any) -> Any:
    """A name that the document establishes is likelier a place where its context says little."""
    numbers: dict[Hashable, int] = {}
    groups = np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int64)
    means = np.bincount(groups, logits) / np.bincount(groups)
    return logits + _PULL * (means[groups] - logits)


def _list_spans(probs: NDArray[np.float32], floor: float) -> Iterator[tuple[float, int, int]]:
    goes_on = np.append(probs[:, INSIDE], 0.0)
    after_gap = np.insert(probs[:, OUTSIDE], 0, 1.0)[:-1]
    # INSIDE after OUTSIDE is no valid transition, so its probability goes to starting a span.
    opens = probs[:, BEGIN] + probs[:, INSIDE] * after_gap
    for start in np.flatnonzero(opens >= floor).tolist():
        so_far, end = float(opens[start]), start + 1
        while so_far >= floor:
            if (score := so_far * (1 - float(goes_on[end]))) >= floor:
                yield min(score, 1.0), start, end
            so_far *= float(goes_on[end])
            end += 1
