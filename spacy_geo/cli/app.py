"""The `spacy-geo` program."""

import os
import sys

import typer

from . import (
    assemble,
    calibrate,
    convert,
    distil,
    evaluate,
    export,
    gazetteer,
    genbank,
    locate,
    places,
    prune,
    restore,
    verify,
)

app = typer.Typer(
    help="Which places does a text name, and where was a post written?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(places.places)
app.command()(locate.locate)
app.command()(genbank.genbank)
app.add_typer(gazetteer.app, name="gazetteer")
app.command()(convert.convert)
app.command()(calibrate.calibrate)
app.command()(evaluate.evaluate)
app.command()(distil.shortlist)
app.command()(distil.label)
app.command()(prune.prune)
app.command()(export.export)
app.command()(restore.restore)
app.command()(assemble.assemble)
app.command()(verify.verify)


def main() -> None:
    """Exit with 0 if all went well, 1 if any input or step failed, and 2 for a wrong command."""
    try:
        app(prog_name="spacy-geo")
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ValueError, OSError, ImportError) as error:
        sys.exit(f"error: {error}")
