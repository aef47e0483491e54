"""The output that all toponym models share, and the way between its tags and spans."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

OUTSIDE, BEGIN, INSIDE = range(3)
N_TAGS = 3
UNKNOWN = -1
MIN_SCORE = 0.01  # spans less likely than this are not listed, whatever the threshold

Offsets = Iterable[tuple[int, int]]


@dataclass(frozen=True)
class WordTags:
    """Character offsets of one document's words, and (words, 3) logits for their tags."""

    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    logits: Any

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


def decode_spans(probs: NDArray[np.float32], threshold: float) -> list[tuple[int, int, float]]:
    """Spans of words, as (start, end, probability), in order. The likelier of two rivals wins."""
    taken = np.zeros(len(probs), bool)
    spans = []
    for score, start, end in sorted(_list_spans(probs, max(threshold, MIN_SCORE)), reverse=True):
        if not taken[start:end].any():
            taken[start:end] = True
            spans.append((start, end, score))
    return sorted(spans)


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
