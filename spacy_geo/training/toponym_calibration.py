"""Making `toponym_score` the chance that a span is right, by Platt scaling on a dev corpus."""

from collections.abc import Sequence
from copy import copy
from typing import Any

import numpy as np
from scipy.optimize import minimize
from spacy.language import Language

from ..annotations import AnnotatedText
from ..ml.tags import UNCALIBRATED, to_logit
from .toponym_scorer import is_unannotated

_PRIOR = 5.0  # holds the fit near no change, where a corpus is small or has no errors


def score_spans(nlp: Language, pipe: Any, text: str) -> list[tuple[int, int, float]]:
    """The start, end and score of each span that any threshold would give."""
    lenient = copy(pipe)
    lenient.threshold = 0.0
    return lenient.predict([nlp.make_doc(text)])[0]


def judge_spans(
    nlp: Language, pipe: Any, texts: Sequence[AnnotatedText]
) -> list[tuple[float, bool]]:
    """The score of each span, and whether it is a gold span."""
    judged = []
    for gold in texts:
        wanted = set(gold.offsets)
        for start, end, score in score_spans(nlp, pipe, gold.text):
            if not is_unannotated((start, end), gold):
                judged.append((score, (start, end) in wanted))
    return judged


def calibrate_toponym(nlp: Language, pipe: Any, dev: Sequence[AnnotatedText]) -> None:
    pipe.cfg.pop("calibration", None)
    scores, right = np.array(judge_spans(nlp, pipe, dev)).reshape(-1, 2).T
    logits = to_logit(scores)

    def loss(line: Any) -> float:
        scaled = line[0] * logits + line[1]
        pull = _PRIOR * np.square(line - UNCALIBRATED).sum()
        return float((np.logaddexp(0, scaled) - right * scaled).sum() + pull)

    fit = minimize(loss, UNCALIBRATED, bounds=[(0.1, None), (None, None)])
    pipe.cfg["calibration"] = fit.x.round(4).tolist()
