"""Embeddings for padded ids, with learned position embeddings if wanted."""

from collections.abc import Callable
from typing import Any

from thinc.api import Model

from .masked import Masked, at_precision

PADDING, UNKNOWN, FIRST_ID = range(3)


def sequence_embed(width: int, positions: int = 0) -> Model[Any, Masked]:
    """Map (batch, length) ids to vectors. Set the dimension `nV` before initializing."""
    return Model(
        "sequence_embed",
        forward,
        init=init,
        dims={"nO": width, "nV": None},
        params={"E": None, "P": None},
        attrs={"positions": positions, "dropout_rate": 0.0},
    )


def init(model: Model, X: Any = None, Y: Any = None) -> None:
    for name, rows in (("E", model.get_dim("nV")), ("P", model.attrs["positions"])):
        if rows:
            table = model.ops.xp.random.normal(0, 0.02, (rows, model.get_dim("nO")))
            model.set_param(name, table.astype("f"))


def forward(model: Model, ids: Any, is_train: bool) -> tuple[Masked, Callable]:
    ops: Any = model.ops
    table: Any = model.get_param("E")
    mask = (ids != PADDING).astype("f")
    Y = table[ids]
    if model.attrs["positions"]:
        Y += model.get_param("P")[: ids.shape[1]]
    kept = mask[:, :, None]
    if is_train and (rate := model.attrs["dropout_rate"]):
        kept = kept * ops.get_dropout_mask(ids.shape, rate)[:, :, None]  # whole words at a time

    def backprop(dY: Any) -> Any:
        dY = ops.as_contig(dY * kept)
        if not model.has_grad("E"):
            model.set_grad("E", ops.xp.zeros_like(table))
        ops.scatter_add(model.get_grad("E"), ids.ravel(), dY.reshape(-1, table.shape[1]))
        if model.attrs["positions"]:
            d_positions = ops.xp.zeros_like(model.get_param("P"))
            d_positions[: ids.shape[1]] = dY.sum(axis=0)
            model.inc_grad("P", d_positions)
        return ids

    return Masked(at_precision(Y * kept, is_train), mask), backprop
