"""Run a layer over id sequences of any length, in windows of bounded length."""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Model

from .masked import at_precision

_WINDOWS_PER_BATCH = 64


def with_windows(layer: Model, length: int, width: int) -> Model[list[list[int]], Any]:
    """`layer` maps padded (batch, length) ids to (batch, width) sums.

    The paper drops what follows the first window. Here the windows' sums are added up and scaled
    to the size of one window's, so a long text is read whole and is no more certain for it.
    """
    return Model(
        "with_windows",
        forward,
        init=init,
        layers=[layer],
        dims={"nO": width},
        attrs={"length": length},
    )


def init(model: Model, X: Any = None, Y: Any = None) -> None:
    for node in model.layers[0].walk():
        if not node.layers:
            node.initialize()


def forward(model: Model, sequences: list[list[int]], is_train: bool) -> tuple[Any, Callable]:
    ops: Any = model.ops
    length = model.attrs["length"]
    windows = [
        (ids[start : start + length], owner, min(1.0, length / len(ids)))
        for owner, ids in enumerate(sequences)
        for start in range(0, len(ids), length)
    ]
    windows.sort(key=lambda window: len(window[0]))
    Y = at_precision(ops.alloc2f(len(sequences), model.get_dim("nO")), is_train)
    callbacks = []
    for start in range(0, len(windows), _WINDOWS_PER_BATCH):
        batch, owner_ids, scales = zip(*windows[start : start + _WINDOWS_PER_BATCH], strict=True)
        padded = np.zeros((len(batch), len(batch[-1])), "i")
        for row, ids in zip(padded, batch, strict=True):
            row[: len(ids)] = ids
        owners, weights = ops.asarray1i(owner_ids), ops.asarray1f(scales)[:, None]
        sums, callback = model.layers[0](ops.asarray(padded), is_train)
        ops.xp.add.at(Y, owners, sums * weights)
        if is_train:
            callbacks.append((callback, owners, weights))

    def backprop(dY: Any) -> list[list[int]]:
        for callback, owners, weights in callbacks:
            callback(dY[owners] * weights)
        return sequences

    return Y, backprop
