"""`spacy-geo label`."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..readers.record import Columns, Problem


def label(
    inputs: Annotated[list[str], Argument(help="What `places` reads, or .spacy files.")],
    output: Annotated[Path, Option("--output", "-o", help="The .spacy file to write.")],
    model: Annotated[Path, Option(help="A pipeline with a toponym pipe.")],
    every: Annotated[int, Option(min=1, metavar="N", help="Take every Nth document.")] = 1,
    gpu_id: Annotated[int, Option(help="The number of a GPU, or -1 for the CPU.")] = -1,
) -> None:
    """Make a model-labelled training corpus of texts."""
    from spacy.cli._util import setup_gpu
    from spacy.tokens import DocBin

    from .. import load

    setup_gpu(gpu_id, silent=True)
    nlp = load(model, exclude=["geocode", "geolocate"])
    texts = (text for name in inputs for text in islice(_read_texts(name), 0, None, every))
    corpus = DocBin(docs=nlp.pipe(texts))
    output.parent.mkdir(parents=True, exist_ok=True)
    corpus.to_disk(output)
    typer.echo(f"{output}: {len(corpus):,} documents", err=True)


def _read_texts(name: str) -> Iterator[str]:
    from ..readers.inputs import read_inputs
    from ..training.convert import read_corpus

    if name.endswith(".spacy"):
        yield from (gold.text for gold in read_corpus(Path(name)))
        return
    for item in read_inputs([name], Columns()):
        if isinstance(item, Problem):
            typer.echo(f"left out {item}", err=True)
        else:
            yield item.text
