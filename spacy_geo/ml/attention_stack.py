"""Stacks of self-attention and feed-forward layers, and the weights inside them."""

from typing import Any

import numpy as np
from thinc.api import Model

from .feed_forward import feed_forward
from .masked import Masked
from .self_attention import attend, self_attention


def attention_stack(width: int, heads: int, depth: int) -> list[Any]:
    blocks = [(self_attention(width, heads), feed_forward(width)) for _ in range(depth)]
    return [layer for block in blocks for layer in block]


def attention_matrices(stack: Model, vectors: Any, window: int) -> list[Any]:
    """For each attention layer under `stack`, the (heads, words, words) weights among one post's
    (words, width) vectors. Words in different windows do not see each other."""
    layers = [
        n for n in stack.walk(order="dfs_pre") if n.name in ("self_attention", "feed_forward")
    ]
    size = len(vectors)
    matrices = {
        layer.id: np.zeros((layer.attrs["heads"], size, size), "f")
        for layer in layers
        if layer.name == "self_attention"
    }
    for start in range(0, size, window):
        part = slice(start, start + window)
        X = Masked(vectors[None, part], stack.ops.xp.ones_like(vectors[None, part, 0]))
        for layer in layers:
            if layer.id in matrices:
                matrices[layer.id][:, part, part] = stack.ops.to_numpy(attend(layer, X)[1][0])
            X = layer.predict(X)
    return list(matrices.values())
