"""A trained TIMBERT as an int8 ONNX graph.

The graph is written out, not traced, so that it always has ONNX Runtime's fused operators and its
weights keep their names. It covers the BERT architecture: bert-base, bert-large, MiniLM, E5.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from ..ml.tags import N_TAGS

_FUSED = "com.microsoft"
# Without VNNI a CPU adds pairs of products in 16 bits, which 8-bit weights can overflow.
_WEIGHT_RANGE = 63


class _Graph:
    def __init__(self, weights: Mapping[str, Any], epsilon: float) -> None:
        self.weights = weights
        self.nodes: list[Any] = []
        self.tensors: list[Any] = []
        self.epsilon = self.constant("epsilon", np.array([epsilon], "f"))

    def constant(self, name: str, array: Any) -> str:
        self.tensors.append(numpy_helper.from_array(np.ascontiguousarray(array), name))
        return name

    def weight(self, name: str) -> str:
        return self.constant(name, self.weights[name])

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"{kind}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def dense(self, X: str, name: str) -> str:
        rows = self.weights[f"{name}.weight"]
        values, scales = _quantise(rows, _WEIGHT_RANGE)
        return self.op(
            "DynamicQuantizeMatMul",
            X,
            self.constant(f"{name}.weight", values.T),
            self.constant(f"{name}.scale", scales),
            "",
            self.weight(f"{name}.bias"),
            domain=_FUSED,
        )

    def add_and_normalise(self, X: str, residual: str, name: str) -> str:
        """Spelt out, this takes a quarter of the time of ONNX Runtime's own layer norms."""
        X = self.op("Add", X, residual)
        X = self.op("Sub", X, self.op("ReduceMean", X, axes=[-1]))
        variance = self.op("ReduceMean", self.op("Mul", X, X), axes=[-1])
        deviation = self.op("Sqrt", self.op("Add", variance, self.epsilon))
        X = self.op("Mul", X, self.op("Reciprocal", deviation))
        X = self.op("Mul", X, self.weight(f"{name}.LayerNorm.weight"))
        return self.op("Add", X, self.weight(f"{name}.LayerNorm.bias"))


def _quantise(rows: Any, top: int) -> tuple[Any, Any]:
    """int8 values, and a scale for each row."""
    scales = np.maximum(np.abs(rows).max(axis=1), 1e-12).astype("f") / top
    return np.round(rows / scales[:, None]).astype(np.int8), scales


def build_graph(
    config: Any, weights: Mapping[str, Any], flags: Any, head: Any, head_by_shape: Any, window: int
) -> bytes:
    """`weights` is the backbone's state. `head` is (width, tags), and `head_by_shape` has the
    rest of the linear layer for each value of the first flag: its bias and the one-hot's row."""
    if config.model_type != "bert" or config.hidden_act != "gelu":
        raise ValueError(
            f"Only backbones with BERT's architecture can be exported, and this one is "
            f"{config.model_type!r}. It runs without export where torch is installed."
        )
    graph = _Graph(weights, config.layer_norm_eps)
    X = _embed(graph, flags, window + 2)
    for i in range(config.num_hidden_layers):
        layer = f"encoder.layer.{i}"
        attended = _attend(graph, X, layer, config.num_attention_heads)
        if i + 1 == config.num_hidden_layers:  # nothing reads the other pieces from here on
            X, attended = (graph.op("GatherND", part, "wanted") for part in (X, attended))
        X = _transform(graph, X, attended, layer)
    first_flag = graph.constant("first_flag", np.array([0], np.int64))
    shapes = graph.op("Gather", "flags", first_flag, axis=2)
    shapes = graph.op("GatherND", graph.op("Squeeze", shapes, "flag_axis"), "wanted")
    by_shape = graph.op("Gather", graph.constant("head.by_shape", head_by_shape), shapes)
    logits = graph.op("Add", graph.op("MatMul", X, graph.constant("head.weight", head)), by_shape)
    declare = helper.make_tensor_value_info
    inputs = [
        declare("ids", TensorProto.INT64, ["windows", "length"]),
        declare("flags", TensorProto.INT64, ["windows", "length", 3]),
        declare("lengths", TensorProto.INT32, ["windows"]),
        declare("wanted", TensorProto.INT64, ["pieces", 2]),  # a window and a position in it
    ]
    output = declare(logits, TensorProto.FLOAT, ["pieces", N_TAGS])
    return helper.make_model(
        helper.make_graph(graph.nodes, "timbert", inputs, [output], graph.tensors),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    ).SerializeToString()


def _embed(graph: _Graph, flags: Any, positions: int) -> str:
    values, scales = _quantise(graph.weights["embeddings.word_embeddings.weight"], 127)
    pieces = graph.op("Gather", graph.constant("pieces.weight", values), "ids")
    scale = graph.op("Gather", graph.constant("pieces.scale", scales[:, None]), "ids")
    pieces = graph.op("Mul", graph.op("Cast", pieces, to=TensorProto.FLOAT), scale)
    table = graph.weights["embeddings.position_embeddings.weight"][:positions]
    table = table + graph.weights["embeddings.token_type_embeddings.weight"][0]
    start, length = (
        graph.constant("start", np.array([0], np.int64)),
        graph.op("Shape", "ids", start=1),
    )
    placed = graph.op(
        "Add", pieces, graph.op("Slice", graph.constant("positions", table), start, length)
    )
    by_flag = graph.op("Gather", graph.constant("flags.weight", flags), "flags")
    added = graph.op(
        "ReduceSum", by_flag, graph.constant("flag_axis", np.array([2], np.int64)), keepdims=0
    )
    return graph.add_and_normalise(placed, added, "embeddings")


def _attend(graph: _Graph, X: str, layer: str, heads: int) -> str:
    query, key, value = (
        graph.dense(X, f"{layer}.attention.self.{part}") for part in ("query", "key", "value")
    )
    return graph.op(
        "MultiHeadAttention", query, key, value, "", "lengths", num_heads=heads, domain=_FUSED
    )


def _transform(graph: _Graph, X: str, attended: str, layer: str) -> str:
    attended = graph.dense(attended, f"{layer}.attention.output.dense")
    X = graph.add_and_normalise(attended, X, f"{layer}.attention.output")
    hidden = graph.op("Gelu", graph.dense(X, f"{layer}.intermediate.dense"), domain=_FUSED)
    return graph.add_and_normalise(
        graph.dense(hidden, f"{layer}.output.dense"), X, f"{layer}.output"
    )
