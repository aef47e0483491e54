"""The position-wise feed-forward layer with a residual: Huang et al. (2019), equation 10."""

from collections.abc import Callable
from typing import Any

from thinc.api import Model, glorot_uniform_init

from .masked import Masked, d_weights, project


def feed_forward(width: int) -> Model[Masked, Masked]:
    params = dict.fromkeys(["W1", "b1", "W2", "b2"])
    return Model("feed_forward", forward, init=init, dims={"nO": width}, params=params)


def init(model: Model, X: Any = None, Y: Any = None) -> None:
    width = model.get_dim("nO")
    model.set_param("W1", glorot_uniform_init(model.ops, (width, 4 * width)))
    model.set_param("b1", model.ops.alloc1f(4 * width))
    model.set_param("W2", glorot_uniform_init(model.ops, (4 * width, width)))
    model.set_param("b2", model.ops.alloc1f(width))


def forward(model: Model, X: Masked, is_train: bool) -> tuple[Masked, Callable]:
    W1, b1, W2, b2 = map(model.get_param, ("W1", "b1", "W2", "b2"))
    hidden = project(X.data, W1)
    hidden += b1
    model.ops.xp.maximum(hidden, 0, out=hidden)

    def backprop(dY: Any) -> Any:
        d_hidden = project(dY, W2.T)
        d_hidden *= hidden > 0
        model.inc_grad("W2", d_weights(hidden, dY))
        model.inc_grad("b2", dY.sum(axis=(0, 1)))
        model.inc_grad("W1", d_weights(X.data, d_hidden))
        model.inc_grad("b1", d_hidden.sum(axis=(0, 1)))
        return dY + project(d_hidden, W1.T)

    return Masked(X.data + project(hidden, W2) + b2, X.mask), backprop
