"""A first stage that finds the sentences worth a transformer's time.

It is a network with one hidden layer over each word and two neighbours on either side. Its first
layer is stored already multiplied out, as a table for word pieces and one for flags.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .pieces import Ints, Pieces

CONTEXT = 2


@dataclass(frozen=True)
class Screen:
    pieces: Any  # (piece ids, width)
    flags: Any  # (flags, width)
    hidden_weights: Any  # (5 * width, hidden)
    hidden_bias: Any
    output_weights: Any  # (hidden,)
    threshold: float

    def score_words(self, text: Pieces) -> Any:
        """A logit, up to a constant, for each word's being part of a place name."""
        counts = np.diff(text.first, append=len(text.ids))[:, None].astype("f")
        words = np.add.reduceat(self.pieces[text.ids].astype("f"), text.first) / counts
        words += self.flags[text.flags[text.first]].sum(axis=1)
        padded = np.pad(words, ((CONTEXT, CONTEXT), (0, 0)))
        hidden = np.tile(self.hidden_bias, (len(words), 1))
        for i, weights in enumerate(np.split(self.hidden_weights, 2 * CONTEXT + 1)):
            hidden += padded[i : i + len(words)] @ weights
        return np.maximum(hidden, 0, out=hidden) @ self.output_weights

    def score_windows(self, text: Pieces) -> Any:
        scores = np.full(len(text.ids), -np.inf, "f")
        scores[text.first] = self.score_words(text)
        return np.maximum.reduceat(scores, text.windows[:, 2])

    def select(self, text: Pieces) -> Ints:
        """The windows to read. A text of one or two costs little, and is read whatever it holds."""
        if len(text.windows) <= 2:
            return text.windows
        return text.windows[self.score_windows(text) >= self.threshold]
