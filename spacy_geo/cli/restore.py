"""`spacy-geo restore`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..batch.job import load_pipes
from . import options


def restore(
    output: Annotated[Path, Option("--output", "-o", help="The folder to write.")],
    model: options.ModelPath = None,
) -> None:
    """Turn an exported toponym model back into a trainable one, with a config to fine-tune it."""
    from ..training.restore import restore_trainable, write_finetune_config

    nlp = restore_trainable(load_pipes(model, {"toponym": {}}).get_pipe("toponym"))
    output.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output)
    write_finetune_config(output)
