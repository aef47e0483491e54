"""`spacy-geo prune`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option


def prune(
    trained: Annotated[Path, Argument(help="A pipeline with a trained toponym pipe.")],
    rewind: Annotated[Path, Option(help="The pipeline that it was trained from.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder to write.")],
    share: Annotated[float, Option(min=0, max=1, help="The share of weights to remove.")] = 0.1,
) -> None:
    """Remove the weights that training left smallest from an earlier model, to train it again."""
    from .. import load
    from ..ml.timbert import is_timbert
    from ..training.prune import prune_and_rewind

    earlier = load(rewind)
    pipes: list[Any] = [nlp.get_pipe("toponym") for nlp in (load(trained), earlier)]
    if not all(map(is_timbert, pipes)):
        raise ValueError("Only models of spacy_geo.Timbert.v1 can be pruned.")
    prune_and_rewind(pipes[0].model, pipes[1].model, share)
    output.mkdir(parents=True, exist_ok=True)
    earlier.to_disk(output)
