"""`spacy-geo export`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..defaults import SCREEN_CONTEXT


def export(
    model: Annotated[Path, Argument(help="A pipeline with a trained toponym pipe.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder to write.")],
    train: Annotated[
        list[Path] | None,
        Option(help="With --dev, a corpus for the first stage that skips text. Repeatable."),
    ] = None,
    dev: Annotated[
        Path | None, Option(help="A corpus to tune that stage and calibrate on.")
    ] = None,
    calibrate: Annotated[
        Path | None, Option(help="With --dev, a corpus of another kind to calibrate on too.")
    ] = None,
    context: Annotated[
        int, Option(min=4, help="The words that the first stage passes on to either side.")
    ] = SCREEN_CONTEXT,
) -> None:
    """Export a trained toponym model to int8 ONNX, which runs without torch."""
    from .. import load
    from ..training.convert import read_corpus
    from ..training.export import export_toponym

    if bool(train) != bool(dev):
        raise typer.BadParameter("give both or neither", param_hint="--train and --dev")
    if calibrate and not dev:
        raise typer.BadParameter("it needs --dev", param_hint="--calibrate")
    texts = [text for path in train or () for text in read_corpus(path)]
    corpora = (texts, read_corpus(dev)) if dev else None
    nlp = load(model)
    export_toponym(nlp, corpora, context, read_corpus(calibrate) if calibrate else ())
    output.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output)
