"""`spacy-geo evaluate`."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..batch.job import load_pipes
from . import options
from .convert import Share, is_posts, parse_share, report, report_counts


def evaluate(
    corpus: Annotated[Path, Argument(help="Anything that `convert` reads.")],
    output: Annotated[
        Path | None, Option("--output", "-o", help="A .json file. By default, stdout.")
    ] = None,
    model: options.ModelPath = None,
    gazetteer: options.GazetteerPath = None,
    input_format: Annotated[str | None, Option(help="As for `convert`.")] = None,
    train: Annotated[
        Path | None, Option(help="geocode's training corpus, to score the pairs that it lacks too.")
    ] = None,
    city_list: Annotated[
        Path | None, Option(help="For posts: W-NUT's list of cities, to score as that task does.")
    ] = None,
    share: Share = "0-100",
) -> None:
    """Score detection, resolution and both together, or the locating of posts."""
    from ..training.convert import read_corpus, take_share
    from ..training.convert_posts import PostJoiner
    from ..training.evaluation import evaluate_places, evaluate_posts
    from ..training.posts import take_authors

    if is_posts([corpus], input_format):
        joiner = PostJoiner([corpus], report)
        posts = list(take_authors(joiner, *parse_share(share)))
        report_counts(joiner.counts, len(posts))
        scores = evaluate_posts(load_pipes(model, {"geolocate": {}}), posts, city_list)
    else:
        texts = take_share(read_corpus(corpus, input_format), *parse_share(share))
        geocode = {"gazetteer": gazetteer and str(gazetteer)}
        nlp = load_pipes(model, {"toponym": {}, "geocode": geocode}, require=False)
        scores = evaluate_places(nlp, texts, read_corpus(train) if train else None)
    text = json.dumps(scores, indent=2)
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(text + "\n", encoding="utf-8")
    else:
        typer.echo(text)
