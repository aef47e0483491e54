"""A first stage that finds the stretches of text worth a transformer's time.

It is a network with one hidden layer over each word and its neighbours. Its first layer is stored
already multiplied out, as a table for word pieces and one for flags.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..defaults import SCREEN_CONTEXT
from .pieces import Ints, Pieces

SHORT_TEXT = 128  # pieces. Such a text costs little, and is read whatever it holds.
_BLOCK_WORDS = 2048  # scored at a time, since a word takes over a kilobyte meanwhile


@dataclass(frozen=True)
class Screen:
    pieces: Any  # (piece ids, width)
    flags: Any  # (flags, width)
    hidden_weights: Any  # (words seen * width, hidden)
    hidden_bias: Any
    output_weights: Any  # (hidden,)
    threshold: float
    reach: int = 4  # words on either side of a suspect that may belong to its name
    context: int = SCREEN_CONTEXT  # words on either side of it that the transformer reads

    @property
    def _neighbours(self) -> int:
        """Words on either side of a word that its score depends on."""
        return len(self.hidden_weights) // self.pieces.shape[1] // 2

    def score_words(self, text: Pieces) -> Any:
        """A logit, up to a constant, for each word's being part of a place name."""
        scores = np.empty(len(text.first), "f")
        for start in range(0, len(scores), _BLOCK_WORDS):
            end, left = start + _BLOCK_WORDS, max(0, start - self._neighbours)
            block = self._score_block(text, text.word_edges[left : end + self._neighbours + 1])
            scores[start:end] = block[start - left : end - left]
        return scores

    def _score_block(self, text: Pieces, edges: Ints) -> Any:
        """Scores the words between these edges, in pieces, as if they were the whole text."""
        first, pieces = edges[:-1], self.pieces[text.ids[edges[0] : edges[-1]]].astype("f")
        words = np.add.reduceat(pieces, first - first[0]) / np.diff(edges)[:, None].astype("f")
        for column in text.flags[first].T:
            words += self.flags[column]
        padded = np.pad(words, ((self._neighbours, self._neighbours), (0, 0)))
        hidden = np.tile(self.hidden_bias, (len(words), 1))
        for i, weights in enumerate(np.split(self.hidden_weights, 2 * self._neighbours + 1)):
            hidden += padded[i : i + len(words)] @ weights
        return np.maximum(hidden, 0, out=hidden) @ self.output_weights

    def select(self, text: Pieces) -> tuple[Ints, Any]:
        """The (start, end) stretches of pieces to read, and the words whose tags then count."""
        if len(text.ids) <= SHORT_TEXT:
            return text.sentences, slice(None)
        suspects = np.flatnonzero(self.score_words(text) >= self.threshold)
        edges = text.word_edges
        sentences = edges.searchsorted(text.sentence_edges)  # in words
        of_suspect = sentences.searchsorted(suspects, "right")
        bounds = sentences[of_suspect - 1], sentences[of_suspect]
        starts, ends = (np.clip(suspects + n, *bounds) for n in (-self.context, self.context + 1))
        opens, closes = np.ones((2, len(suspects)), bool)
        opens[1:] = closes[:-1] = starts[1:] >= ends[:-1]
        near = suspects[:, None] + np.arange(-self.reach, self.reach + 1)
        words = np.unique(np.clip(near, starts[:, None], ends[:, None] - 1))
        return edges[np.stack([starts[opens], ends[closes]], axis=1)], words
