"""Multi-head self-attention with a residual, as in Huang et al. (2019), equations 2 to 8.

Unlike the Transformer's, a head has one projection, which is its query, key and value at once.
"""

from collections.abc import Callable
from typing import Any

from thinc.api import Model, glorot_uniform_init

from .masked import Masked, d_weights, project


def self_attention(width: int, heads: int) -> Model[Masked, Masked]:
    if width % heads:
        raise ValueError(f"A width of {width} cannot be shared equally among {heads} heads.")
    return Model(
        "self_attention",
        forward,
        init=init,
        dims={"nO": width},
        params={"W": None},
        attrs={"heads": heads},
    )


def init(model: Model, X: Any = None, Y: Any = None) -> None:
    model.set_param("W", glorot_uniform_init(model.ops, (model.get_dim("nO"),) * 2))


def _split(model: Model, array: Any) -> Any:
    """From (batch, length, width) to (batch, heads, length, width / heads)."""
    heads = array.reshape(*array.shape[:2], model.attrs["heads"], -1)
    return model.ops.xp.ascontiguousarray(heads.swapaxes(1, 2))


def attend(model: Model, X: Masked) -> tuple[Any, Any]:
    """The heads' projections, and their (batch, heads, length, length) attention weights."""
    xp = model.ops.xp
    S = _split(model, project(X.data, model.get_param("W")))
    weights = S @ (S * S.shape[3] ** -0.5).swapaxes(2, 3) + (X.mask[:, None, None, :] - 1) * 1e9
    weights -= weights.max(axis=3, keepdims=True)
    # The floor keeps weights out of the subnormal range, where a CPU is many times slower.
    weights = xp.exp(xp.maximum(weights, -40))
    weights /= weights.sum(axis=3, keepdims=True)
    return S, weights


def forward(model: Model, X: Masked, is_train: bool) -> tuple[Masked, Callable]:
    if X.mask.shape != X.data.shape[:2]:
        raise ValueError(f"A mask of shape {X.mask.shape} does not fit data of {X.data.shape}.")
    W: Any = model.get_param("W")
    S, weights = attend(model, X)

    def join(array: Any) -> Any:
        return array.swapaxes(1, 2).reshape(X.data.shape)

    def backprop(dY: Any) -> Any:
        dH = _split(model, dY)
        d_logits = dH @ S.swapaxes(2, 3)
        d_logits -= (d_logits * weights).sum(axis=3, keepdims=True)
        d_logits *= weights * S.shape[3] ** -0.5
        dS = join(weights.swapaxes(2, 3) @ dH + (d_logits + d_logits.swapaxes(2, 3)) @ S)
        model.inc_grad("W", d_weights(X.data, dS))
        return dY + project(dS, W.T)

    return Masked(X.data + join(weights @ S), X.mask), backprop
