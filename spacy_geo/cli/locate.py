"""`spacy-geo locate`."""

from typing import Annotated

from typer import Option

from ..batch.answers import locate_posts
from ..batch.job import Job
from ..readers.record import Columns
from . import options
from .run import run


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
    output_format: options.OutputFormat = None,
    workers: options.Workers = None,
    resume: options.Resume = False,
    scheduler: options.Scheduler = None,
) -> None:
    """Tell where each post was written. A text file is one post."""
    pipes = {"geolocate": {"threshold": threshold}}
    columns = Columns(text_column, id_column, keep or ())
    job = Job(inputs, pipes, locate_posts, model, columns, input_format)
    run(job, output, output_format, workers=workers, resume=resume, scheduler=scheduler)
