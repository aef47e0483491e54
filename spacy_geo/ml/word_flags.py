"""What an uncased BERT cannot see in a word: its case, its spacing and its gazetteer match."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

LOWER, TITLE, UPPER, MIXED, NUMBER, SYMBOL = range(6)
N_SHAPES = 6
N_SPACINGS = 3
N_MATCHES = 9
# The three flags index one embedding table. Its last row is for padding, [CLS] and [SEP].
FLAG_OFFSETS = np.array([0, N_SHAPES, N_SHAPES + N_SPACINGS])
NO_FLAG = N_SHAPES + N_SPACINGS + N_MATCHES
N_FLAGS = NO_FLAG + 1

# The paper's one-hot for each shape: uncapitalised, capitalised or upper case.
ORTHOGRAPHY: NDArray[np.float32] = np.eye(3, dtype="f")[[0, 1, 2, 1, 0, 0]]


def word_shape(word: str) -> int:
    if not word[:1].isalpha():
        return NUMBER if word[:1].isdigit() else SYMBOL
    if not word[0].isupper():
        return LOWER
    if word.isupper():
        return UPPER
    return TITLE if word[1:].islower() else MIXED


@lru_cache(maxsize=64)
def spacing(gap: str) -> int:
    """0 for a word joined to the one before, as inside a strain name; 2 at a line's start."""
    return 2 if "\n" in gap else min(len(gap), 1)
