"""Scoring a pipeline on a corpus."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example

from ..annotations import AnnotatedText
from ..ml.post_sources import Post
from .geocode_examples import with_gold_spans
from .geocode_scorer import name_place_pair
from .posts import pool_authors, to_example


def evaluate_places(
    nlp: Language, texts: Sequence[AnnotatedText], train: Sequence[AnnotatedText] | None = None
) -> dict[str, Any]:
    """Scores for `detection`, for `resolution` with the gold spans given, and `end_to_end`: those
    that the pipeline has pipes for, and the corpus has gold for."""
    pipes: dict[str, Any] = dict(nlp.pipeline)
    toponym, geocode = pipes.get("toponym"), pipes.get("geocode")
    if toponym is None and geocode is None:
        raise ValueError("The pipeline has neither a 'toponym' nor a 'geocode' pipe.")
    scores, examples = {}, []
    if toponym is not None:
        examples = [Example(nlp(gold.text), gold.to_doc(nlp, toponym.spans_key)) for gold in texts]
        scores["detection"] = _section(toponym.score(examples), "toponym_")
    if geocode is not None and any(m.geonameid or m.point for t in texts for m in t.mentions):
        seen = train and {name_place_pair(gold, m) for gold in train for m in gold.mentions}
        given = [with_gold_spans(nlp, gold) for gold in texts]
        for example in given:
            geocode(example.predicted)
        scores["resolution"] = _section(geocode.score(given, seen=seen), "geocode_")
        if examples:
            scores["end_to_end"] = _section(geocode.score(examples, seen=seen), "geocode_")
    return scores


def evaluate_posts(
    nlp: Language, posts: Sequence[Post], city_list: Path | None = None
) -> dict[str, Any]:
    """Scores for `geolocation` from the text alone and, where the posts allow it, `with_profile`
    for those that have one and `by_author` for the pooled texts of authors of several."""
    pipe: Any = nlp.get_pipe("geolocate")
    texts = [post._replace(profile=None) for post in posts]
    sections = {}
    for name, cases in (
        ("geolocation", texts),
        ("with_profile", [post for post in posts if post.profile]),
        ("by_author", pool_authors(texts)),
    ):
        if cases:
            scores = pipe.score(predict_posts(nlp, cases), city_list=city_list and str(city_list))
            del scores["cats_score"]
            sections[name] = {"posts": len(cases), **_section(scores, "")}
    return sections


def predict_posts(nlp: Language, posts: Sequence[Post]) -> list[Example]:
    examples = [to_example(nlp, post) for post in posts]
    for example, doc in zip(examples, nlp.pipe(eg.predicted for eg in examples), strict=True):
        example.predicted = doc
    return examples


def _section(scores: dict[str, Any], prefix: str) -> dict[str, Any]:
    return {
        key.removeprefix(prefix): value and round(value, 4)
        for key, value in scores.items()
        if key.startswith(prefix)
    }
