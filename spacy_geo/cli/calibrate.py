"""`spacy-geo calibrate`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from .. import load
from .convert import Share, parse_share


def calibrate(
    model: Annotated[Path, Argument(help="A trained pipeline with a geolocate pipe.")],
    posts: Annotated[Path, Argument(help="A file or folder of posts that it was not trained on.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder to write.")],
    share: Share = "0-100",
    right: Annotated[
        float | None,
        Option(min=0, max=1, help="Answer more posts, as long as this share of answers is right."),
    ] = None,
) -> None:
    """Fit geolocate's probabilities to held-out posts."""
    from ..training.calibration import calibrate_pipe
    from ..training.posts import read_all_posts, take_authors

    nlp = load(model)
    if "geolocate" not in nlp.pipe_names:
        raise ValueError(f"The pipeline {model} has no 'geolocate' pipe.")
    held_out = take_authors(read_all_posts(posts), *parse_share(share))
    fitted = calibrate_pipe(nlp.get_pipe("geolocate"), held_out, right)
    output.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output)
    typer.echo(f"{output}: {fitted}", err=True)
