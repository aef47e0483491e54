"""A document's candidates as one table, and what its other names say for each of them.

Every step takes time in proportion to the number of candidates.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ..geodesy import EARTH_RADIUS_KM
from .name_options import ADMIN1, COUNTRY, N_OWN_FEATURES
from .senses import N_LINK_FEATURES, N_SENSE_FEATURES, Sense

_REACH_KM = (50, 200, 1000)
_BLOCK = 800  # distances are taken between candidates of names this close in the text
N_FEATURES = N_OWN_FEATURES + N_LINK_FEATURES + 18 + N_SENSE_FEATURES + 5


class CandidateTable:
    """Rows are the candidates, sense after sense, and then a "none of these" row for each sense."""

    def __init__(self, senses: Sequence[Sense]) -> None:
        self.senses = senses
        self.entries = [entry for sense in senses for entry in sense.options.entries]
        sizes = [len(sense.options.entries) for sense in senses]
        self.edges = np.cumsum([0, *sizes])
        self.sense_of = np.repeat(np.arange(len(senses)), sizes)
        self.row_sense = np.concatenate([self.sense_of, np.arange(len(senses))])
        self._sense_names = _number([sense.options.key for sense in senses])
        self._names = self._sense_names[self.sense_of]
        self._levels = np.concatenate([sense.options.levels for sense in senses])
        self._points = np.concatenate([sense.options.points for sense in senses]).astype("f")
        self._qualified = np.array([sense.is_qualified for sense in senses], "f")
        areas = [areas for sense in senses for areas in sense.options.areas]
        self._areas = [self._group(keys) for keys in zip(*areas, strict=True)]
        self._same_place = self._group([entry.id for entry in self.entries])[1]
        # A name with several senses still has one vote.
        self._vote = 1 / np.bincount(self._sense_names)[self._names]
        self._is_spot = np.array([entry.uncertainty_km < 300 for entry in self.entries])
        self._fixed = np.column_stack(
            [
                np.concatenate([sense.options.features for sense in senses]),
                np.concatenate([sense.links for sense in senses]),
                *self._chance_support(np.repeat(sizes, sizes)),
            ]
        )

    def _group(self, keys: Sequence[Any]) -> tuple[Any, Any, Any]:
        """Numbers for the keys and for the pairs of key and name, and which rows have a key."""
        groups = _number(keys)
        pairs = np.unique(groups * len(self.senses) + self._names, return_inverse=True)[1]
        return groups, pairs, np.array([key is not None for key in keys])

    def _from_others(self, level: int, weights: Any) -> Any:
        """For each row, the weight that other names have in its country, admin1 or admin2."""
        groups, pairs, known = self._areas[level - 1]
        others = np.bincount(groups, weights)[groups] - np.bincount(pairs, weights)[pairs]
        return np.maximum(others, 0) * known

    def _from_nearby(self, weights: Any) -> Any:
        """(reaches, rows): the weight that other names have within each reach."""
        totals = np.zeros((len(_REACH_KM), len(weights)), "f")
        weights = (weights * self._is_spot).astype("f")
        for block in self._blocks():
            used = block.start + np.flatnonzero(weights[block] > 0.01)
            cosines = self._points[block] @ self._points[used].T
            cosines[self._names[block, None] == self._names[used]] = -1
            for total, reach_km in zip(totals, _REACH_KM, strict=True):
                total[block] = (cosines > np.float32(np.cos(reach_km / EARTH_RADIUS_KM))) @ weights[
                    used
                ]
        return totals

    def _blocks(self) -> Iterator[slice]:
        count = -(-len(self.entries) // _BLOCK)
        cuts = self.edges[self.edges.searchsorted(np.linspace(0, len(self.entries), count + 1))]
        return (slice(start, end) for start, end in pairwise(cuts))

    def _chance_support(self, sizes: Any) -> list[Any]:
        """Support from every candidate of the other names, however unlikely. Two small towns
        that lie side by side vouch for each other, though neither is its name's first guess."""
        weights = self._vote / np.sqrt(sizes)
        return list(np.log1p([self._from_others(ADMIN1, weights), *self._from_nearby(weights)[:2]]))

    def prior_logits(self) -> Any:
        candidates = [sense.options.prior_logits for sense in self.senses]
        return np.concatenate([*candidates, np.full(len(self.senses), 4.0)])

    def softmax(self, logits: Any) -> Any:
        """Probabilities of the rows, which add up to 1 within each sense."""
        count = len(self.entries)
        best = np.maximum(np.maximum.reduceat(logits[:count], self.edges[:-1]), logits[count:])
        weights = np.exp(np.maximum(logits - best[self.row_sense], -40))
        return weights / np.bincount(self.row_sense, weights)[self.row_sense]

    def features(self, beliefs: Any) -> Any:
        """(rows, N_FEATURES), given the last round's probabilities."""
        count = len(self.entries)
        weights = beliefs[:count] * self._vote
        others = np.maximum(weights.sum() - np.bincount(self._names, weights), 0)[self._sense_names]
        within = [self._from_others(level, weights) for level in (1, 2, 3)]
        nearby = self._from_nearby(weights)
        named = [self._from_others(level, weights * (self._levels == level)) for level in (1, 2, 3)]
        # One sense per document: what mentions with telling neighbours were found to mean.
        told = beliefs * self._qualified[self.row_sense]
        elsewhere = np.bincount(self._same_place, told[:count])[self._same_place] - told[:count]
        unknown = np.bincount(self._sense_names, told[count:])[self._sense_names] - told[count:]
        shares = np.array([*within[:2], *nearby]) / (others[self.sense_of] + 0.5)
        of_candidates = np.column_stack(
            [
                self._fixed,
                *np.log1p([*within, *nearby]),
                *shares,
                *np.minimum([*named, elsewhere], 1),
            ]
        )
        of_senses = np.column_stack(
            [
                np.array([sense.features for sense in self.senses]),
                np.minimum(np.log1p(others), 4) / 2,
                self._focus(weights) / (others + 0.5),
                np.minimum(unknown, 1),
                np.minimum(np.log([len(sense.mentions) for sense in self.senses]), 3) / 2,
            ]
        )
        X = np.zeros((len(self.row_sense), N_FEATURES), "f")
        X[:count, : of_candidates.shape[1]] = of_candidates
        X[:, of_candidates.shape[1] : -1] = of_senses[self.row_sense]
        X[count:, -1] = 1
        return X

    def _focus(self, weights: Any) -> Any:
        """For each sense, the weight that other names have in the document's main country."""
        groups, _, known = self._areas[COUNTRY - 1]
        in_main = weights * known * (groups == np.bincount(groups, weights * known).argmax())
        return in_main.sum() - np.bincount(self._names, in_main)[self._sense_names]


def _number(keys: Sequence[Any]) -> Any:
    numbers: dict[Any, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])
