"""`spacy-geo locate`."""

from functools import partial
from typing import Annotated, Any

from typer import BadParameter, Option

from ..batch.job import Job, load_pipes
from ..batch.posts import locate_posts, summarize, total_posts
from ..readers.record import Columns
from ..writers.heat_map import write_heat_maps
from ..writers.output import Output
from . import options
from .run import run


def locate(
    inputs: options.Inputs,
    output: options.Output = None,
    model: options.ModelPath = None,
    threshold: Annotated[
        float | None, Option(min=0, max=1, help="The probability that an answer needs.")
    ] = None,
    profile_column: Annotated[
        str | None, Option(metavar="COLUMN", help="The column with the author's profile location.")
    ] = None,
    prior: Annotated[
        list[str] | None,
        Option(
            metavar="CODE[=SHARE]",
            help="Where the posts are from: ID, US-CA, or with a share, ID=0.8. Repeatable.",
        ),
    ] = None,
    by: Annotated[
        str | None,
        Option(
            metavar="COLUMN", help="One answer for all posts with the same value, as an author."
        ),
    ] = None,
    summary: Annotated[
        bool, Option("--summary", help="Total the probabilities by country, admin1 and city.")
    ] = False,
    explain: Annotated[
        bool, Option("--explain", help="Add word weights and attention: heat maps, in .html.")
    ] = False,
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
    if explain and (by or summary):
        raise BadParameter(
            "it is for single posts: drop --by and --summary", param_hint="--explain"
        )
    if summary and keep:
        raise BadParameter("a summary has no row for each post", param_hint="--keep")
    pipes = {"geolocate": {"threshold": threshold, "prior": _parse_prior(prior or [])}}
    columns = Columns(text_column, id_column, keep or (), profile=profile_column, group=by)
    answer: Any = partial(locate_posts, pooled=bool(by), explain=explain)
    how: dict[str, Any] = {}
    if summary or prior:
        pipe: Any = load_pipes(model, pipes).get_pipe("geolocate")
        pipe.log_prior()  # an unknown code fails here, and not once for every batch
        if summary:
            answer, how["finish"] = total_posts, partial(summarize, pipe.cities)
    if explain and Output(output, output_format).format.name == "html":
        how["writer"] = write_heat_maps
    job = Job(inputs, pipes, answer, model, columns, input_format)
    run(job, output, output_format, workers=workers, resume=resume, scheduler=scheduler, **how)


def _parse_prior(values: list[str]) -> list[str] | dict[str, float] | None:
    parts = [part.strip() for value in values for part in value.split(",")]
    if not any("=" in part for part in parts):
        return parts or None
    try:
        return {code.strip(): float(share) for code, share in (part.split("=") for part in parts)}
    except ValueError:
        hint = "give every code a share, as in ID=0.7, or none"
        raise BadParameter(hint, param_hint="--prior") from None
