"""`spacy-geo places`."""

from functools import partial
from typing import Annotated

from typer import Option

from ..readers.record import Columns
from . import options
from .run import load_pipes, run


def places(
    inputs: options.Inputs,
    output: options.Output = None,
    model: options.ModelPath = None,
    threshold: Annotated[
        float | None, Option(min=0, max=1, help="Leave a name unresolved under this place_score.")
    ] = None,
    toponym_threshold: Annotated[
        float | None, Option(min=0, max=1, help="Leave a name out under this score.")
    ] = None,
    country: Annotated[
        list[str] | None, Option(metavar="CODE", help="Resolve to this country only. Repeatable.")
    ] = None,
    prefer_country: Annotated[
        list[str] | None, Option(metavar="CODE", help="Favour this country. Repeatable.")
    ] = None,
    gazetteer: options.GazetteerPath = None,
    input_format: options.InputFormat = None,
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
    keep: options.Keep = None,
) -> None:
    """List the places that each text names."""
    from ..writers.result import places_result

    geocode = {
        "threshold": threshold,
        "countries": country or None,
        "prefer_countries": prefer_country or None,
        "gazetteer": gazetteer and str(gazetteer),
    }
    nlp = load_pipes(model, {"toponym": {"threshold": toponym_threshold}, "geocode": geocode})
    to_result = partial(places_result, spans_key=nlp.get_pipe_config("toponym")["spans_key"])
    run(nlp, to_result, inputs, output, input_format, Columns(text_column, id_column, keep or ()))
