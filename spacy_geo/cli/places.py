"""`spacy-geo places`."""

from typing import Annotated

from typer import Option

from ..batch.answers import find_places
from ..batch.job import Job, Pipes
from ..readers.record import Columns
from . import options
from .run import run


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
    references: Annotated[
        bool, Option("--references", help="Read articles' affiliations and reference lists too.")
    ] = False,
    output_format: options.OutputFormat = None,
    workers: options.Workers = None,
    resume: options.Resume = False,
    scheduler: options.Scheduler = None,
) -> None:
    """List the places that each text names."""
    geocode = {
        "threshold": threshold,
        "countries": country or None,
        "prefer_countries": prefer_country or None,
        "gazetteer": gazetteer and str(gazetteer),
    }
    pipes: Pipes = {"toponym": {"threshold": toponym_threshold}, "geocode": geocode}
    columns = Columns(text_column, id_column, keep or (), references=references)
    job = Job(inputs, pipes, find_places, model, columns, input_format)
    run(job, output, output_format, workers=workers, resume=resume, scheduler=scheduler)
