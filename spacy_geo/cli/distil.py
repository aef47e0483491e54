"""`spacy-geo shortlist` and `spacy-geo label`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from ..readers.record import Columns, Problem

if TYPE_CHECKING:
    from spacy.language import Language

    from ..annotations import AnnotatedText

Inputs = Annotated[list[str], Argument(help="What `places` reads, or .spacy files.")]
Model = Annotated[Path, Option(help="A pipeline with a toponym pipe.")]
Gpu = Annotated[int, Option(help="The number of a GPU, or -1 for the CPU.")]


def shortlist(
    inputs: Inputs,
    output: Annotated[Path, Option("--output", "-o", help="The .jsonl file to write.")],
    model: Model,
    words: Annotated[int, Option(min=1, help="How many words to keep.")] = 200_000,
    gpu_id: Gpu = -1,
) -> None:
    """Pick the sentences whose toponyms a model is least sure of."""
    import srsly

    from ..training import distil

    texts = _Texts(inputs)
    chosen = distil.shortlist(_load(model, gpu_id), (item.text for item in texts), words)
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(output, ({"text": text} for text in chosen))
    texts.finish(f"{output}: {sum(len(text.split()) for text in chosen):,} words")


def label(
    inputs: Inputs,
    output: Annotated[Path, Option("--output", "-o", help="The .spacy file to write.")],
    model: Model,
    gpu_id: Gpu = -1,
) -> None:
    """Make a model-labelled training corpus of texts, or fill in a corpus's unannotated zones."""
    from tqdm import tqdm

    from ..training import distil
    from ..training.convert import write_docbin

    nlp, texts = _load(model, gpu_id), _Texts(inputs)
    labelled = [distil.label(nlp, text) for text in tqdm(texts, unit=" documents", disable=None)]
    write_docbin(labelled, output)
    texts.finish(f"{output}: {sum(len(text.mentions) for text in labelled):,} toponyms")


def _load(model: Path, gpu_id: int) -> "Language":
    from spacy.cli._util import setup_gpu

    from .. import load

    setup_gpu(gpu_id, silent=True)
    return load(model, exclude=["geocode", "geolocate"])


class _Texts:
    """The texts of the inputs. One that cannot be read is reported, and fails the command."""

    def __init__(self, inputs: list[str]) -> None:
        self.inputs = inputs
        self.failed = False

    def __iter__(self) -> Iterator["AnnotatedText"]:
        from ..annotations import AnnotatedText
        from ..readers.inputs import read_inputs
        from ..training.convert import read_corpus

        for name in self.inputs:
            if name.endswith(".spacy"):
                yield from read_corpus(Path(name))
                continue
            for item in read_inputs([name], Columns()):
                if isinstance(item, Problem):
                    self.failed = True
                    typer.echo(f"left out {item}", err=True)
                else:
                    yield AnnotatedText(item.text, (), ((0, len(item.text)),))

    def finish(self, summary: str) -> None:
        typer.echo(summary, err=True)
        if self.failed:
            raise typer.Exit(1)
