"""Run a layer over ragged vectors of any length, in padded windows of bounded length."""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Model

from .masked import Masked
from .post_words import ranges

_WINDOWS_PER_BATCH = 64


def over_windows(layer: Model[Masked, Masked], length: int) -> Model[tuple[Any, Any], Any]:
    """Map (items, width) vectors, with the sequences' lengths, to (items, width) vectors."""
    return Model("over_windows", forward, layers=[layer], attrs={"length": length})


def forward(model: Model, X: tuple[Any, Any], is_train: bool) -> tuple[Any, Callable]:
    vectors, lengths = X
    length = model.attrs["length"]
    numbers, owners = ranges(np.zeros_like(lengths), -(-lengths // length))
    sizes = np.minimum(lengths[owners] - numbers * length, length)
    starts = np.cumsum(sizes) - sizes
    order = np.argsort(sizes, kind="stable")
    Y, callbacks = np.empty_like(vectors), []
    for i in range(0, len(order), _WINDOWS_PER_BATCH):
        batch = order[i : i + _WINDOWS_PER_BATCH]
        offsets = np.arange(sizes[batch[-1]])
        mask = offsets < sizes[batch, None]
        items = (starts[batch, None] + offsets)[mask]
        output, callback = model.layers[0](
            Masked(_pad(vectors[items], mask), mask.astype("f")), is_train
        )
        Y[items] = output.data[mask]
        if is_train:
            callbacks.append((callback, items, mask))

    def backprop(dY: Any) -> Any:
        dX = np.empty_like(dY)
        for callback, items, mask in callbacks:
            dX[items] = callback(_pad(dY[items], mask))[mask]
        return dX

    return Y, backprop


def _pad(vectors: Any, mask: Any) -> Any:
    padded = np.zeros((*mask.shape, vectors.shape[1]), vectors.dtype)
    padded[mask] = vectors
    return padded
