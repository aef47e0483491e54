"""Scoring a pipeline on a corpus."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example

from ..annotations import AnnotatedText
from .geocode_examples import with_gold_spans
from .geocode_scorer import name_place_pair
from .posts import list_files, read_posts, to_example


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


def holds_posts(path: Path) -> bool:
    files = path.iterdir() if path.is_dir() else [path]
    return any(file.name.endswith((".jsonl", ".jsonl.gz")) for file in files)


def evaluate_posts(nlp: Language, path: Path, city_list: Path | None = None) -> dict[str, Any]:
    examples = [to_example(nlp, post) for file in list_files(path) for post in read_posts(file)]
    for example, doc in zip(examples, nlp.pipe(eg.predicted for eg in examples), strict=True):
        example.predicted = doc
    pipe: Any = nlp.get_pipe("geolocate")
    scores = pipe.score(examples, city_list=city_list and str(city_list))
    del scores["cats_score"]
    return {"geolocation": {"posts": len(examples), **_section(scores, "")}}


def _section(scores: dict[str, Any], prefix: str) -> dict[str, Any]:
    return {
        key.removeprefix(prefix): value and round(value, 4)
        for key, value in scores.items()
        if key.startswith(prefix)
    }
