"""The entry points' target. Every `spacy.load` imports it, so the pipes are imported on demand."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from thinc.api import Model

from .extensions import TOPONYMS


@Language.factory(
    "toponym",
    assigns=["doc.spans", "doc.ents", "span._.toponym_score"],
    default_config={
        "model": {"@architectures": "spacy_geo.OnnxTimbert.v1"},
        "spans_key": TOPONYMS,
        "threshold": 0.4,
        "set_ents": True,
        "scorer": {"@scorers": "spacy_geo.toponym_scorer.v1"},
    },
    default_score_weights={
        f"spans_{TOPONYMS}_f": 1.0,
        f"spans_{TOPONYMS}_p": 0.0,
        f"spans_{TOPONYMS}_r": 0.0,
    },
)
def make_toponym(
    nlp: Language,
    name: str,
    model: Model,
    spans_key: str,
    threshold: float,
    set_ents: bool,
    scorer: Callable | None,
) -> Any:
    from .pipeline.toponym import ToponymDetector

    return ToponymDetector(
        nlp.vocab,
        model,
        name,
        spans_key=spans_key,
        threshold=threshold,
        set_ents=set_ents,
        scorer=scorer,
    )


def make_geocode(): ...
def make_geolocate(): ...
