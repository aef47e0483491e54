"""Detection scores by the rules of SemEval-2019 task 12, on character offsets."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from spacy.training import Example
from spacy.util import registry

from ..annotations import AnnotatedText
from ..extensions import TOPONYMS

Offsets = Sequence[tuple[int, int]]


@registry.scorers("spacy_geo.toponym_scorer.v1")
def make_toponym_scorer() -> Callable[..., dict[str, Any]]:
    return score_toponyms


def score_toponyms(
    examples: Iterable[Example], *, spans_key: str = TOPONYMS, **kwargs: Any
) -> dict[str, Any]:
    """Return `toponym_{strict,overlap}_{micro,macro}_{p,r,f}`.

    The strict micro scores are repeated as `spans_<key>_{p,r,f}`, which `spacy evaluate` prints.
    """
    counts: dict[str, list[tuple[int, int, int]]] = {"strict": [], "overlap": []}
    for example in examples:
        gold = AnnotatedText.from_doc(example.reference, spans_key)
        if gold is None:
            continue
        found = [(s.start_char, s.end_char) for s in example.predicted.spans.get(spans_key, ())]
        found = [offsets for offsets in found if not is_unannotated(offsets, gold)]
        counts["strict"].append(_count_strict(found, gold.offsets))
        counts["overlap"].append(_count_overlaps(found, gold.offsets))
    scores: dict[str, Any] = {}
    for match, rows in counts.items():
        for mean, average in (("micro", _micro), ("macro", _macro)):
            values = _with_f1(*average(rows)) if rows else (None, None, None)
            for letter, value in zip("prf", values, strict=True):
                scores[f"toponym_{match}_{mean}_{letter}"] = value
    for letter in "prf":
        scores[f"spans_{spans_key}_{letter}"] = scores[f"toponym_strict_micro_{letter}"]
    return scores


def is_unannotated(offsets: tuple[int, int], gold: AnnotatedText) -> bool:
    """Whether a prediction lies wholly in a zone that nobody labelled, and so does not count."""
    return any(start <= offsets[0] and offsets[1] <= end for start, end in gold.unannotated)


def _count_strict(found: Offsets, wanted: Offsets) -> tuple[int, int, int]:
    right = len(set(found) & set(wanted))
    return right, len(found) - right, len(wanted) - right


def _count_overlaps(found: Offsets, wanted: Offsets) -> tuple[int, int, int]:
    """As in the task's scorer, every pair that shares a character is a true positive."""
    longest = max((end - start for start, end in wanted), default=0)
    pairs = [
        (i, j)
        for i, (start, end) in enumerate(found)
        for j in range(bisect_left(wanted, (start - longest,)), bisect_left(wanted, (end,)))
        if wanted[j][1] > start
    ]
    spurious = len(found) - len({i for i, _ in pairs})
    return len(pairs), spurious, len(wanted) - len({j for _, j in pairs})


def _precision_recall(right: int, spurious: int, missed: int) -> tuple[float, float]:
    return (
        right / (right + spurious) if right + spurious else 1.0,
        right / (right + missed) if right + missed else 1.0,
    )


def _micro(rows: list[tuple[int, int, int]]) -> tuple[float, float]:
    return _precision_recall(*np.sum(rows, axis=0).tolist())


def _macro(rows: list[tuple[int, int, int]]) -> tuple[float, float]:
    precision, recall = np.mean([_precision_recall(*row) for row in rows], axis=0).tolist()
    return precision, recall


def _with_f1(precision: float, recall: float) -> tuple[float, float, float]:
    total = precision + recall
    return precision, recall, 2 * precision * recall / total if total else 0.0
