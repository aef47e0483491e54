"""The entry points' target. Every `spacy.load` imports it, so the pipes are imported on demand."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from thinc.api import Model

from . import defaults
from .extensions import TOPONYMS


@Language.factory(
    "toponym",
    assigns=["doc.spans", "doc.ents", "span._.toponym_score"],
    default_config={
        "model": defaults.TOPONYM,
        "spans_key": TOPONYMS,
        "threshold": defaults.TOPONYM_THRESHOLD,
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


@Language.factory(
    "geocode",
    assigns=["span._.place", "span._.place_score", "span._.candidates"],
    default_config={
        "model": defaults.RANKER,
        "spans_key": TOPONYMS,
        "ent_labels": None,
        "gazetteer": None,
        "threshold": 0.0,
        "countries": None,
        "prefer_countries": None,
        "top_k": 5,
        "scorer": {"@scorers": "spacy_geo.geocode_scorer.v1"},
    },
    default_score_weights={"geocode_acc": 0.5, "geocode_macro_acc": 0.5, "geocode_exact_acc": 0.0},
)
def make_geocode(
    nlp: Language,
    name: str,
    model: Model,
    spans_key: str,
    ent_labels: list[str] | None,
    gazetteer: str | None,
    threshold: float,
    countries: list[str] | None,
    prefer_countries: list[str] | None,
    top_k: int,
    scorer: Callable | None,
) -> Any:
    from .pipeline.geocode import Geocoder

    return Geocoder(
        nlp.vocab,
        model,
        name,
        spans_key=spans_key,
        ent_labels=ent_labels,
        gazetteer=gazetteer,
        threshold=threshold,
        countries=countries,
        prefer_countries=prefer_countries,
        top_k=top_k,
        scorer=scorer,
    )


@Language.factory(
    "geolocate",
    assigns=["doc.cats", "doc._.place", "doc._.place_score", "doc._.candidates", "doc._.countries"],
    default_config={
        "model": defaults.GEOLOCATOR,
        "threshold": 0.8,
        "top_k": 5,
        "prior": None,
        "country_loss": 1.0,
        "scorer": {"@scorers": "spacy_geo.geolocate_scorer.v1"},
    },
    default_score_weights={"city_acc": 0.6, "country_acc": 0.2, "acc_161km": 0.2},
)
def make_geolocate(
    nlp: Language,
    name: str,
    model: Model,
    threshold: float,
    top_k: int,
    prior: dict[str, float] | list[str] | str | None,
    country_loss: float,
    scorer: Callable | None,
) -> Any:
    from .pipeline.geolocate import Geolocator

    return Geolocator(
        nlp.vocab,
        model,
        name,
        threshold=threshold,
        top_k=top_k,
        prior=prior,
        country_loss=country_loss,
        scorer=scorer,
    )
