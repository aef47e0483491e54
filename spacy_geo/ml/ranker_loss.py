"""The geocoder's loss: a near miss is mostly right, and the exact place is better."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..annotations import Mention
from ..gazetteer.store import Gazetteer
from ..geodesy import NEAR_KM, chord_to_km, unit_vectors
from .candidate_table import CandidateTable

_EXACT_WEIGHT = 0.5


def gold_point(mention: Mention, gazetteer: Gazetteer) -> tuple[float, float] | None:
    """The corpus's own point or, where it gives only an id, the gazetteer's."""
    if mention.point is None and mention.geonameid and (entry := gazetteer.get(mention.geonameid)):
        return entry.lat, entry.lon
    return mention.point


def ranker_loss(
    tables: Sequence[CandidateTable],
    outputs: Sequence[Any],
    golds: Sequence[Sequence[Mention]],
    gazetteer: Gazetteer,
) -> tuple[float, list[Any]]:
    """The mean negative log probability of the right rows, and its gradient for the logits."""
    loss, total = 0.0, 1e-9
    gradients = []
    for table, probs, mentions in zip(tables, outputs, golds, strict=True):
        gradient = np.zeros_like(probs)
        for i, sense in enumerate(table.senses):
            rows = [*range(*table.edges[i : i + 2]), len(table.entries) + i]
            meant = Counter(
                (mentions[j].geonameid, gold_point(mentions[j], gazetteer)) for j in sense.mentions
            )
            for (geonameid, point), count in meant.items():
                if point is None:
                    continue
                # Repeats count for less, or one long article would outweigh a corpus.
                weight = count / meant.total() ** 0.75
                total += weight
                for right, share in _targets(sense.options, geonameid, point):
                    hits = probs[:, rows] * right
                    found = hits.sum(axis=1, keepdims=True)
                    loss -= weight * share * float(np.log(found[-1, 0]))
                    gradient[:, rows] += weight * share * (probs[:, rows] - hits / found)
        gradients.append(gradient)
    return loss / total, [gradient / total for gradient in gradients]


def _targets(
    options: Any, geonameid: int | None, point: tuple[float, float]
) -> list[tuple[Any, float]]:
    exact = np.array([entry.id == geonameid for entry in options.entries])
    distances = chord_to_km(np.linalg.norm(options.points - unit_vectors(*point), axis=1))
    # Two gazetteers can put one continent or sea a thousand kilometres apart.
    radii = [e.uncertainty_km if e.kind in ("region", "feature") else 0 for e in options.entries]
    near = exact | (distances <= np.maximum(NEAR_KM, radii))
    right = np.append(near, not near.any())
    if not exact.any():
        return [(right, 1.0)]
    return [(right, 1 - _EXACT_WEIGHT), (np.append(exact, False), _EXACT_WEIGHT)]
