"""The geocoder's network. It sees no name and no id, so it cannot memorise either."""

from collections.abc import Callable
from typing import Any

import numpy as np
from spacy.util import registry
from thinc.api import Linear, Model, Relu, chain

from .candidate_table import N_FEATURES, CandidateTable

ROUNDS = 3

# A document's table, and logits to add to its rows.
RankerInput = list[tuple[CandidateTable, Any]]


@registry.architectures("spacy_geo.CandidateRanker.v1")
def build_candidate_ranker(width: int) -> Model[RankerInput, list[Any]]:
    """Map documents to (ROUNDS, rows) probabilities. The last round is the answer.

    Each round scores every row with the same network, given what the round before believed of the
    other names. The gradient is that of the logits; none flows from one round to the one before.
    """
    network: Model = chain(Relu(width, N_FEATURES), Relu(width, width), Linear(1, width))
    return Model("candidate_ranker", forward, init=init, layers=[network], attrs={"width": width})


def init(model: Model, X: Any = None, Y: Any = None) -> None:
    model.layers[0].initialize()


def forward(model: Model, inputs: RankerInput, is_train: bool) -> tuple[list[Any], Callable]:
    ops: Any = model.ops
    outputs, callbacks = [], []
    for table, bias in inputs:
        rounds = [table.softmax(table.prior_logits() + bias)]
        for _ in range(ROUNDS):
            logits, callback = model.layers[0](ops.asarray(table.features(rounds[-1])), is_train)
            rounds.append(table.softmax(ops.to_numpy(logits)[:, 0] + bias))
            if is_train:
                callbacks.append(callback)
        outputs.append(np.array(rounds[1:]))

    def backprop(gradients: list[Any]) -> RankerInput:
        rows = (row for gradient in gradients for row in gradient)
        for callback, d_logits in zip(callbacks, rows, strict=True):
            callback(ops.asarray2f(d_logits[:, None]))
        return inputs

    return outputs, backprop
