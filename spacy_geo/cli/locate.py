"""`spacy-geo locate`."""

from typing import Annotated

from typer import Option

from ..readers.record import Columns
from . import options
from .run import load_pipes, run


def locate(
    inputs: options.Inputs,
    output: options.Output = None,
    model: options.ModelPath = None,
    threshold: Annotated[
        float | None, Option(min=0, max=1, help="The probability that an answer needs.")
    ] = None,
    input_format: options.InputFormat = None,
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
    keep: options.Keep = None,
) -> None:
    """Tell where each post was written. A text file is one post."""
    from ..writers.result import location_result

    nlp = load_pipes(model, {"geolocate": {"threshold": threshold}})
    columns = Columns(text_column, id_column, keep or ())
    run(nlp, location_result, inputs, output, input_format, columns)
