"""Word vectors as sums of hashed features: the word, its pair with the next, and its n-grams.

The table is no Thinc parameter, since an optimizer would visit all of it at each step. Its own
Adagrad visits only the rows that a batch used.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from thinc.api import Model

from .packed import Packed
from .post_words import PostWords

_SLOT_BITS = 23
# In the choice of features, what one occurrence counts for. A rare word says more than an n-gram.
_WORTH = {"word": 6, "profile word": 12, "profile": 1, "pair": 1, "ngram": 1}
_ADAGRAD_FLOOR = 1e-8
_LEVELS = 63  # on each side of zero


def _slots(hashes: Any) -> Any:
    return (hashes >> np.uint64(64 - _SLOT_BITS)).astype(np.int32)


class FeatureCounts:
    def __init__(self) -> None:
        self._counts = np.zeros(2**_SLOT_BITS, np.int64)

    def add(self, words: PostWords) -> None:
        for kind, (hashes, _) in words.features().items():
            np.add.at(self._counts, _slots(hashes), _WORTH[kind])

    def commonest(self, limit: int, min_count: int) -> Any:
        slots = np.flatnonzero(self._counts >= min_count * _WORTH["word"])
        return np.sort(slots[np.argsort(-self._counts[slots], kind="stable")[:limit]])


class HashedTable(Packed):
    """One row for each hash slot that is common enough. It is saved in 7 bits."""

    def __init__(self, slots: Any, width: int) -> None:
        self._fill(slots, np.zeros((len(slots), width), "f"))

    def _fill(self, slots: Any, vectors: Any) -> None:
        self.slots, self.vectors = slots, vectors
        self._rows = np.zeros(2**_SLOT_BITS, np.int32)  # counted from 1
        self._rows[slots] = np.arange(1, len(slots) + 1)
        self._squares = np.full(len(slots), _ADAGRAD_FLOOR, "f")
        self.gradients: list[tuple[Any, Any]] = []

    def rows(self, hashes: Any) -> Any:
        """The row of each hash, or -1."""
        return self._rows[_slots(hashes)] - 1

    def step(self, learn_rate: float) -> None:
        for rows, gradient in self.gradients:
            self._squares[rows] += np.einsum("ij,ij->i", gradient, gradient) / gradient.shape[1]
            gradient *= (learn_rate / np.sqrt(self._squares[rows]))[:, None]
            self.vectors[rows] -= gradient
        self.gradients.clear()

    def to_arrays(self) -> dict[str, Any]:
        scales = (np.abs(self.vectors).max(axis=1, keepdims=True) / _LEVELS).clip(1e-12)
        levels = np.rint(self.vectors / scales).astype(np.int8)
        return {"gaps": np.diff(self.slots, prepend=0), "levels": levels, "scales": scales}

    def from_arrays(self, arrays: dict[str, Any]) -> None:
        self._fill(np.cumsum(arrays["gaps"]), arrays["levels"] * arrays["scales"])


def hashed_embed(width: int) -> Model[PostWords, Any]:
    """Map words to (words, width) vectors. Set the attr `table` before training."""
    attrs = {"table": HashedTable(np.zeros(0, int), width), "dropout_rate": 0.0}
    return Model("hashed_embed", forward, dims={"nO": width}, attrs=attrs)


def forward(model: Model, words: PostWords, is_train: bool) -> tuple[Any, Callable]:
    table: HashedTable = model.attrs["table"]
    count = len(words.forms)
    features = words.features()
    hashes, owners = map(np.concatenate, zip(*features.values(), strict=True))
    weights = np.ones(len(hashes), "f")
    ngram_owners = features["ngram"][1]  # they come last, and together weigh as one feature
    weights[len(hashes) - len(ngram_owners) :] = np.bincount(ngram_owners)[ngram_owners] ** -0.5
    rows = table.rows(hashes)
    kept = rows >= 0
    if is_train and (rate := model.attrs["dropout_rate"]):
        kept &= np.random.random(len(rows)) >= rate
        weights /= 1 - rate
    rows, owners, weights = rows[kept], owners[kept], weights[kept]

    def backprop(dY: Any) -> PostWords:
        used, positions = np.unique(rows, return_inverse=True)
        table.gradients.append(
            (used, csr_array((weights, (positions, owners)), (len(used), count)) @ dY)
        )
        return words

    return csr_array((weights, (owners, rows)), (count, len(table.slots))) @ table.vectors, backprop
