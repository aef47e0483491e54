"""`spacy-geo genbank`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from . import options

_LISTED = 10


def genbank(
    records: Annotated[
        list[str],
        Argument(help="Flat files, GBSeq XML, tables or JSON Lines; folders of them; - for stdin."),
    ],
    articles: Annotated[
        Path | None,
        Option(metavar="DIR", help="Articles and supplements, named by PubMed or PMC id."),
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="Its extension picks the format. By default, TSV on stdout."),
    ] = None,
    corrections: Annotated[
        Path | None, Option(help="A table of your own places, by accession or geo_loc_name.")
    ] = None,
    nextstrain: Annotated[
        bool, Option("--nextstrain", help="Add division and location, and write lat_longs.tsv.")
    ] = False,
    lat_longs: Annotated[
        Path | None, Option(help="Where --nextstrain writes. By default, beside the output.")
    ] = None,
    summary: Annotated[Path | None, Option(help="Write the whole summary to this file.")] = None,
    threshold: Annotated[
        float, Option(min=0, max=1, help="Pass over evidence under this place_score.")
    ] = 0.0,
    location_column: Annotated[
        str | None, Option(help="The column of location strings, if its name is unusual.")
    ] = None,
    id_column: Annotated[
        str | None, Option(help="The column of accessions, if its name is unusual.")
    ] = None,
    output_format: options.OutputFormat = None,
    gazetteer: options.GazetteerPath = None,
    model: options.ModelPath = None,
) -> None:
    """Give sequence records the most precise place that they and their articles support."""
    from ..genbank.run import locate_records
    from ..writers.output import Output

    target = Output(output, output_format, default="tsv")
    if target.format.name in ("spacy", "brat"):
        raise ValueError(f"Records cannot be written as {target.format.name}, which is for texts.")
    if nextstrain and lat_longs is None:
        if target.path is None:
            raise ValueError("With the table on stdout, --nextstrain needs --lat-longs FILE.")
        lat_longs = target.path.with_name("lat_longs.tsv")
    inputs = {Path(name).resolve() for name in (*records, corrections) if name}
    written = [path.resolve() for path in (target.path, lat_longs, summary) if path]
    for taken in written:
        if taken in inputs or written.count(taken) > 1:
            raise ValueError(f"{taken} is named twice. Name another file for the output.")
    with target.claim():
        located = locate_records(
            records,
            articles,
            corrections=corrections,
            threshold=threshold,
            location_column=location_column,
            id_column=id_column,
            gazetteer=gazetteer,
            model=model,
            ignore=lambda path: target.holds(path) or path.resolve() in written,
        )
        problems = located.summary.problems
        for problem in problems:
            print(f"{'note' if problem.is_notice else 'error'}: {problem}", file=sys.stderr)
        if not len(located):
            raise ValueError(f"There are no records in {', '.join(records)}.")
        target.write(located.results(nextstrain=lat_longs is not None))
    for path, text in ((lat_longs, located.lat_longs), (summary, lambda: f"{located.summary}\n")):
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text(), encoding="utf-8", newline="")
    print(*located.summary.lines(_LISTED), sep="\n", file=sys.stderr)
    if not all(problem.is_notice for problem in problems):
        raise Exit(1)
