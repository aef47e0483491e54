"""`spacy-geo assemble`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def assemble(
    models: Annotated[list[Path], Argument(help="Trained pipelines, in the order of their pipes.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder to write.")],
    bundled: Annotated[
        list[str] | None, Option(metavar="PIPE", help="Add this bundled pipe too. Repeatable.")
    ] = None,
    weights_only: Annotated[
        bool, Option("--weights-only", help="Write the pipes as spacy_geo/weights holds them.")
    ] = False,
) -> None:
    """Join separately trained pipes into one pipeline."""
    from ..training import export

    nlp = export.assemble(models, bundled or ())
    output.mkdir(parents=True, exist_ok=True)
    if weights_only:
        export.write_weights(nlp, output)
    else:
        nlp.to_disk(output)
