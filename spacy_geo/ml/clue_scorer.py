"""What the lexicon's matches add to the cities' logits.

A small network scores each clue for its city, that city's neighbours, its province and its country.
An area gains `log(1 + sum(exp(score)))`: a clue is either about where the author is or beside the
point, so a doubtful one adds nothing and repeats add little.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Linear, Model, Relu, chain

from .clues import FEATURE_COUNT, find_clues
from .lexicon import Lexicon
from .post_words import PostWords

_HIDDEN = 64
_GAIN, _START = 3.0, -2.0  # scores span about 15, and begin as doubts
_MAX_SCORE = 40.0


def clue_scorer(width: int) -> Model[tuple[PostWords, Any, Any], Any]:
    """Take words, their (words, width) states and (passages, cities) logits, which it adds to."""
    network: Model = chain(
        Relu(_HIDDEN, FEATURE_COUNT + width), Relu(_HIDDEN, _HIDDEN), Linear(4, _HIDDEN)
    )
    return Model("clue_scorer", forward, layers=[network], attrs={"lexicon": Lexicon()})


def _score(network: Model, X: Any, is_train: bool) -> tuple[Any, Any]:
    if is_train:
        return network.begin_update(X)
    for layer in network.layers:  # by hand, since Thinc's layers take 32 bits only
        X = X @ layer.get_param("W").T + layer.get_param("b")
        X = X if layer is network.layers[-1] else X.clip(0)
    return X, None


def forward(model: Model, X: tuple[PostWords, Any, Any], is_train: bool) -> tuple[Any, Callable]:
    words, states, logits = X
    lexicon: Lexicon = model.attrs["lexicon"]
    clues = find_clues(lexicon, words)
    if not len(clues.word):
        return logits, lambda d_logits: np.zeros_like(states)
    inputs = np.ascontiguousarray(np.hstack([clues.features, states[clues.word]]))
    scores, backprop_network = _score(model.layers[0], inputs, is_train)
    city = clues.areas[:, :1]
    groups = np.hstack(
        [clues.areas, np.where(city >= 0, city + len(lexicon.areas["areas_of"]), -1)]
    )
    is_set, group_count = groups >= 0, len(lexicon.areas["starts"])
    odds = np.exp((scores[is_set] * _GAIN + _START).clip(-_MAX_SCORE / 2, _MAX_SCORE))
    targets, target_of = np.unique(
        (words.owners[clues.word, None] * group_count + groups)[is_set], return_inverse=True
    )
    totals = 1 + np.bincount(target_of, odds)
    cities, weights, owners = lexicon.reach(targets % group_count)
    passages = (targets // group_count)[owners]
    weights = weights * np.array([p.clue_weight for p in words.passages], "f")[passages]
    cells = passages * logits.shape[1] + cities
    np.add.at(logits.reshape(-1), cells, np.log(totals).astype(logits.dtype)[owners] * weights)

    def backprop(d_logits: Any) -> Any:
        """The gradient of the states."""
        d_totals = np.bincount(owners, d_logits.reshape(-1)[cells] * weights, len(totals)) / totals
        d_scores = np.zeros_like(scores)
        d_scores[is_set] = d_totals[target_of] * odds * _GAIN
        d_inputs = backprop_network(d_scores)[:, FEATURE_COUNT:]
        d_states = np.zeros_like(states)
        ops: Any = model.ops
        ops.scatter_add(d_states, clues.word.astype("i"), ops.as_contig(d_inputs))
        return d_states

    return logits, backprop
