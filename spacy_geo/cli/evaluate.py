"""`spacy-geo evaluate`."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from . import options
from .run import load_pipes


def evaluate(
    corpus: Annotated[
        Path, Argument(help="Anything that `convert` reads, or posts in .jsonl or .jsonl.gz.")
    ],
    output: Annotated[
        Path | None, Option("--output", "-o", help="A .json file. By default, stdout.")
    ] = None,
    model: options.ModelPath = None,
    gazetteer: options.GazetteerPath = None,
    input_format: Annotated[str | None, Option(help="As for `convert`, or posts.")] = None,
    train: Annotated[
        Path | None, Option(help="geocode's training corpus, to score the pairs that it lacks too.")
    ] = None,
    city_list: Annotated[
        Path | None, Option(help="For posts: W-NUT's list of cities, to score as that task does.")
    ] = None,
) -> None:
    """Score detection, resolution and both together, or the locating of posts."""
    from ..training.convert import read_corpus
    from ..training.evaluation import evaluate_places, evaluate_posts, holds_posts

    if input_format == "posts" or (input_format is None and holds_posts(corpus)):
        scores = evaluate_posts(load_pipes(model, {"geolocate": {}}), corpus, city_list)
    else:
        texts = read_corpus(corpus, input_format)
        geocode = {"gazetteer": gazetteer and str(gazetteer)}
        nlp = load_pipes(model, {"toponym": {}, "geocode": geocode}, require=False)
        scores = evaluate_places(nlp, texts, read_corpus(train) if train else None)
    report = json.dumps(scores, indent=2)
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(report + "\n", encoding="utf-8")
    else:
        typer.echo(report)
