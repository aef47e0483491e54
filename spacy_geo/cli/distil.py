"""`spacy-geo distil`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

TAKES_OVERRIDES = {"allow_extra_args": True, "ignore_unknown_options": True}


def distil(
    context: typer.Context,
    config: Annotated[
        Path, Argument(help="The student's config. Override it as in `spacy train`.")
    ],
    teacher: Annotated[Path, Option(help="A pipeline with a trained toponym pipe.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder to write.")],
    gpu_id: Annotated[int, Option(help="The number of a GPU, or -1 for the CPU.")] = -1,
    workers: Annotated[int, Option(min=0, help="Processes that prepare the text.")] = 0,
) -> None:
    """Train a small toponym model to answer as a large one does."""
    from spacy.cli._util import parse_config_overrides, setup_gpu
    from spacy.util import fix_random_seed, load_config, load_model_from_config

    from .. import load
    from ..training import distil

    setup_gpu(gpu_id, silent=True)
    settings = load_config(config, parse_config_overrides(context.args))
    fix_random_seed(settings["system"]["seed"])
    student = load_model_from_config(settings, auto_fill=True)
    student.initialize()
    output.mkdir(parents=True, exist_ok=True)
    for step, scores in distil.distil(load(teacher), student, workers):
        student.to_disk(output)
        typer.echo(f"step {step}: dev F1 {100 * scores['toponym_strict_micro_f']:.1f}", err=True)
