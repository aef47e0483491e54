"""`spacy-geo convert`."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..readers.record import Problem

Share = Annotated[
    str,
    Option(
        metavar="FROM-TO", help="Take this part of the documents, or of posts' authors, in percent."
    ),
]


def convert(
    inputs: Annotated[
        list[Path], Argument(help="Annotated corpora, or posts with coordinates: files or folders.")
    ],
    output: Annotated[
        Path,
        Option(
            "--output", "-o", help="The .spacy file to write; for posts, .jsonl or .jsonl.gz too."
        ),
    ],
    input_format: Annotated[
        str | None,
        Option(help="brat, conll, news-xml, inline, spacy or posts. By default, by extension."),
    ] = None,
    share: Share = "0-100",
    with_toponyms: Annotated[
        bool, Option("--with-toponyms", help="Leave out documents that have none.")
    ] = False,
) -> None:
    """Convert corpora with gold toponyms, or geotagged posts, for training."""
    from ..training.convert import read_corpus, take_share, write_docbin

    start, end = parse_share(share)
    if is_posts(inputs, input_format):
        _convert_posts(inputs, output, start, end)
        return
    texts = []
    for path in inputs:
        corpus = read_corpus(path, input_format)
        corpus = [text for text in corpus if text.mentions or not with_toponyms]
        texts += corpus if (start, end) == (0, 1) else take_share(corpus, start, end)
    write_docbin(texts, output)
    toponyms = sum(len(text.mentions) for text in texts)
    typer.echo(f"{output}: {len(texts):,} documents, {toponyms:,} toponyms", err=True)


def parse_share(share: str) -> tuple[float, float]:
    bounds = re.fullmatch(r"(\d+)-(\d+)", share)
    if not bounds or not int(bounds[1]) < int(bounds[2]) <= 100:
        raise typer.BadParameter("give two percentages, such as 0-80", param_hint="--share")
    return int(bounds[1]) / 100, int(bounds[2]) / 100


def is_posts(inputs: list[Path], input_format: str | None) -> bool:
    from ..training.convert_posts import POST_FORMATS, holds_posts

    return input_format in POST_FORMATS if input_format else any(map(holds_posts, inputs))


def report(problem: Problem) -> None:
    typer.echo(f"error: {problem}", err=True)


def report_counts(left_out: Mapping[str, int], kept: int) -> None:
    for cause, count in left_out.items():
        if count and cause != "errors":
            typer.echo(f"note: left out {count:,} {cause}", err=True)
    if not kept:
        raise ValueError(
            "No post has both a text and a point. For W-NUT, give its texts and its labels."
        )


def _convert_posts(inputs: list[Path], output: Path, start: float, end: float) -> None:
    from ..training.convert_posts import PostJoiner, write_posts
    from ..training.posts import take_authors

    if any(output.resolve() == path.resolve() for path in inputs):
        raise ValueError(f"{output} is an input too. Name another file for the output.")
    posts = PostJoiner(inputs, report)
    count = write_posts(take_authors(posts, start, end), output)
    report_counts(posts.counts, count)
    typer.echo(f"{output}: {count:,} posts", err=True)
    if posts.counts["errors"]:
        raise typer.Exit(1)
