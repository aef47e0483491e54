"""`spacy-geo convert`."""

import re
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option


def convert(
    inputs: Annotated[list[Path], Argument(help="Annotated corpora: files or folders.")],
    output: Annotated[Path, Option("--output", "-o", help="The .spacy file to write.")],
    input_format: Annotated[
        str | None, Option(help="brat, conll, news-xml, inline or spacy. By default, by extension.")
    ] = None,
    share: Annotated[
        str,
        Option(metavar="FROM-TO", help="Take this part of each corpus's documents, in percent."),
    ] = "0-100",
    with_toponyms: Annotated[
        bool, Option("--with-toponyms", help="Leave out documents that have none.")
    ] = False,
) -> None:
    """Convert corpora with gold toponyms to spaCy's format."""
    from ..training.convert import read_corpus, take_share, write_docbin

    bounds = re.fullmatch(r"(\d+)-(\d+)", share)
    if not bounds or not int(bounds[1]) < int(bounds[2]) <= 100:
        raise typer.BadParameter("give two percentages, such as 0-80", param_hint="--share")
    texts = []
    for path in inputs:
        corpus = read_corpus(path, input_format)
        corpus = [text for text in corpus if text.mentions or not with_toponyms]
        start, end = int(bounds[1]) / 100, int(bounds[2]) / 100
        texts += corpus if (start, end) == (0, 1) else take_share(corpus, start, end)
    write_docbin(texts, output)
    toponyms = sum(len(text.mentions) for text in texts)
    typer.echo(f"{output}: {len(texts):,} documents, {toponyms:,} toponyms", err=True)
