"""`spacy-geo gazetteer`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer
from tqdm import tqdm
from typer import Argument, Option

from . import options

app = typer.Typer(help="Build or search a gazetteer.", no_args_is_help=True)


@app.command()
def build(
    inputs: Annotated[
        list[Path] | None,
        Argument(
            help="GeoNames dump files (.zip, .txt) and tables of your own sites (.csv, .tsv)."
        ),
    ] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="The file to write.")] = None,
) -> None:
    """Build a gazetteer of the default sources and INPUTS. With neither, build the default one."""
    from ..gazetteer.build import build_gazetteer
    from ..gazetteer.default import open_default
    from ..gazetteer.store import Gazetteer

    inputs = inputs or []
    if inputs and output is None:
        raise typer.BadParameter("say where to write the gazetteer", param_hint="--output")
    if output and output.resolve() in [path.resolve() for path in inputs]:
        raise ValueError(f"{output} is an input too. Name another file for the output.")
    left_out = 0

    def report(message: str) -> None:
        nonlocal left_out
        left_out += 1
        tqdm.write(f"error: {message}", file=sys.stderr)

    if output:
        sites = [path for path in inputs if path.suffix.lower() in (".csv", ".tsv")]
        dumps = [path for path in inputs if path not in sites]
        build_gazetteer(output, geonames=dumps, sites=sites, report=report)
    gazetteer = Gazetteer(output) if output else open_default()
    typer.echo(f"{gazetteer.path}: {gazetteer.meta['places']:,} places")
    if left_out:
        raise typer.Exit(1)


@app.command()
def search(
    name: str,
    gazetteer: options.GazetteerPath = None,
    limit: Annotated[int, Option(min=1, help="Show this many at most.")] = 20,
) -> None:
    """Show the places that NAME can mean, as JSON Lines, the most prominent first."""
    from ..gazetteer.default import open_default
    from ..gazetteer.records import Match
    from ..gazetteer.store import Gazetteer

    entries = (Gazetteer(gazetteer) if gazetteer else open_default()).lookup(name)
    for entry in entries[:limit]:
        row = {**entry.place.to_dict(), "match": Match(entry.match).name.lower()}
        typer.echo(json.dumps(row, ensure_ascii=False).encode())
    if not entries:
        typer.echo(f"No place is called {name!r}.", err=True)
    elif len(entries) > limit:
        typer.echo(f"{len(entries) - limit} more. Raise --limit to see them.", err=True)
