"""A convolution over characters, then max pooling: Huang et al. (2019), equations 13 and 14."""

from collections.abc import Callable
from typing import Any

from thinc.api import Model, glorot_uniform_init

from .masked import Masked, d_weights, project


def pooled_conv(width: int, filters: int, size: int) -> Model[Masked, Masked]:
    """Filters and pooling both span `size` positions, and the pooling moves on by `size - 1`."""
    if size < 2:
        raise ValueError(f"A filter must span at least 2 characters, but got {size}.")
    return Model(
        "pooled_conv",
        forward,
        init=init,
        dims={"nI": width, "nO": filters},
        params={"W": None, "b": None},
        attrs={"size": size},
    )


def init(model: Model, X: Any = None, Y: Any = None) -> None:
    shape = model.attrs["size"] * model.get_dim("nI"), model.get_dim("nO")
    model.set_param("W", glorot_uniform_init(model.ops, shape))
    model.set_param("b", model.ops.alloc1f(shape[1]))


def forward(model: Model, X: Masked, is_train: bool) -> tuple[Masked, Callable]:
    xp = model.ops.xp
    W: Any = model.get_param("W")
    size = model.attrs["size"]
    stride = size - 1
    _, length, width = X.data.shape
    reach = -(-length // stride) * stride + 1  # positions that the pooling windows cover
    mask = xp.pad(X.mask, ((0, 0), (0, reach - length)))[:, :, None]
    padded = xp.pad(X.data * X.mask[:, :, None], ((0, 0), (0, reach + stride - length), (0, 0)))
    ngrams = xp.concatenate([padded[:, i : i + reach] for i in range(size)], axis=2)
    hidden = (project(ngrams, W) + model.get_param("b")) * mask
    members = [slice(i, i + reach - 1, stride) for i in range(size)]
    pooled = xp.maximum(hidden[:, members[0]], 0)  # starting from zero makes it a ReLU too
    for member in members[1:]:
        xp.maximum(pooled, hidden[:, member], out=pooled)

    def backprop(dY: Any) -> Any:
        d_hidden = xp.zeros_like(hidden)
        unclaimed = pooled > 0
        for member in members:
            wins = unclaimed & (hidden[:, member] == pooled)
            d_hidden[:, member] += dY * wins
            unclaimed ^= wins
        model.inc_grad("W", d_weights(ngrams, d_hidden))
        model.inc_grad("b", d_hidden.sum(axis=(0, 1)))
        d_ngrams = project(d_hidden, W.T)
        d_padded = xp.zeros_like(padded)
        for i in range(size):
            d_padded[:, i : i + reach] += d_ngrams[:, :, i * width : (i + 1) * width]
        return d_padded[:, :length] * X.mask[:, :, None]

    return Masked(pooled, X.mask[:, ::stride]), backprop
