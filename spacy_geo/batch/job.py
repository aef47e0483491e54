"""What is to be done, in a form that can be sent to another process and compared on resuming."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from .. import PIPES, load
from ..readers.record import MAX_CHARACTERS, Columns, Record
from ..writers.result import Result
from .answers import find_places

if TYPE_CHECKING:
    from spacy.language import Language

Pipes = Mapping[str, Mapping[str, Any]]
Answer = Callable[["Language", Sequence[Record]], list[Result]]


@dataclass(frozen=True)
class Job:
    """By default, that of `spacy-geo places`.

    `pipes` names the pipes to load, with their settings as JSON values; None means unset.

    `answer` runs in the workers, inside a memory zone. It is a module-level function, or a
    `partial` of one with JSON values. With `columns.group`, its batch holds whole groups, the
    records of each next to each other.
    """

    inputs: Sequence[str]
    pipes: Pipes = field(default_factory=lambda: {"toponym": {}, "geocode": {}})
    answer: Answer = find_places
    model: str | None = None
    columns: Columns = field(default_factory=Columns)
    input_format: str | None = None

    def __post_init__(self) -> None:
        names = [self.inputs] if isinstance(self.inputs, str | os.PathLike) else self.inputs
        object.__setattr__(self, "inputs", tuple(map(os.fspath, names)))


def load_pipes(model: str | None, pipes: Pipes, require: bool = True) -> "Language":
    """Load the named pipes with their settings. `require` is for the first."""
    config = {
        f"components.{pipe}.{key}": value
        for pipe, settings in pipes.items()
        for key, value in settings.items()
        if value is not None
    }
    nlp = load(model, exclude=[name for name in PIPES if name not in pipes], config=config)
    if require and (needed := next(iter(pipes))) not in nlp.pipe_names:
        raise ValueError(f"The pipeline {model} has no {needed!r} pipe.")
    nlp.max_length = MAX_CHARACTERS
    return nlp
