"""`spacy-geo verify`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option


def verify(
    data: Annotated[Path, Argument(help="The data folder.")],
    manifest: Annotated[Path, Option(help="What it must hold, such as assets/corpora.json.")],
    downloads: Annotated[
        Path | None, Option(help="Where `spacy project assets` put its files, to unpack from.")
    ] = None,
) -> None:
    """Check that a data folder holds the corpora that training needs, unchanged."""
    from ..training.assets import check_corpora

    problems = list(check_corpora(data, manifest, downloads))
    for problem in problems:
        typer.echo(f"error: {problem}", err=True)
    if problems:
        raise typer.Exit(1)
    typer.echo(f"{data} has every corpus of {manifest}.", err=True)
