"""Padded sequences with their mask, and the sum that turns each into one vector."""

from collections.abc import Callable
from typing import Any, NamedTuple

from thinc.api import Model


class Masked(NamedTuple):
    """(batch, length, width) vectors, and (batch, length) ones and zeros. Padding is on the right.

    A layer's gradient is a bare array in the shape of `data`.
    """

    data: Any
    mask: Any


def at_precision(X: Any, is_train: bool) -> Any:
    """Prediction runs in 64 bits. In 32, the order of a matrix product's sums, which depends on
    the rest of the batch, would show in a post's scores."""
    return X if is_train else X.astype("d")


def project(X: Any, W: Any) -> Any:
    """`X @ W` on the last axis. One flat product is quicker than a stack of small ones."""
    return (X.reshape(-1, X.shape[-1]) @ W).reshape(*X.shape[:-1], W.shape[1])


def d_weights(X: Any, dY: Any) -> Any:
    """The gradient of `W` in `project(X, W)`."""
    return X.reshape(-1, X.shape[-1]).T @ dY.reshape(-1, dY.shape[-1])


def masked_sum() -> Model[Masked, Any]:
    return Model("masked_sum", forward)


def forward(model: Model, X: Masked, is_train: bool) -> tuple[Any, Callable]:
    def backprop(dY: Any) -> Any:
        return dY[:, None, :] * X.mask[:, :, None]

    return (X.mask[:, None, :] @ X.data)[:, 0], backprop
