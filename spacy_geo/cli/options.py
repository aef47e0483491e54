"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..readers.inputs import READERS
from ..writers.output import FORMATS

Inputs = Annotated[
    list[str], Argument(help="Articles or tables; folders or archives of them; or - for stdin.")
]
Output = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        help=f"A name that ends in one of: {', '.join(FORMATS)}. By default, stdout.",
    ),
]
ModelPath = Annotated[
    str | None, Option(help="A trained pipeline's folder or package. By default, the bundled one.")
]
InputFormat = Annotated[
    str | None,
    Option(
        help=f"One of: {', '.join(READERS)}. By default the extension tells, and stdin is text."
    ),
]
TextColumn = Annotated[str | None, Option(help="The column that holds the text. By default, text.")]
IdColumn = Annotated[str | None, Option(help="The column that holds the id. By default, id.")]
Keep = Annotated[
    list[str] | None, Option(metavar="COLUMN", help="Carry this column to the output. Repeatable.")
]
GazetteerPath = Annotated[
    Path | None, Option(help="A file from `gazetteer build`. By default, the default gazetteer.")
]
OutputFormat = Annotated[
    str | None, Option(help="An output extension, such as tsv, for stdout or another name.")
]
Workers = Annotated[
    int | None,
    Option(min=0, help="Worker processes; 0 for none. By default, one a core for a large input."),
]
Resume = Annotated[bool, Option("--resume", help="Finish an interrupted run of this command.")]
Scheduler = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Run on this Dask scheduler. The output is a folder of parts."),
]
