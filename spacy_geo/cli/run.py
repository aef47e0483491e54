"""What `places` and `locate` share: from inputs through a pipeline to the output."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer
from tqdm import tqdm

from .. import PIPES, load
from ..readers.inputs import read_inputs
from ..readers.record import MAX_CHARACTERS, Columns, Problem, Record

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

    from ..writers.result import Result

_BATCH_RECORDS, _BATCH_CHARACTERS = 256, 100_000


def load_pipes(
    model: str | None, pipes: Mapping[str, Mapping[str, Any]], require: bool = True
) -> "Language":
    """Load the named pipes with their settings; None means unset. `require` is for the first."""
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


def run(
    nlp: "Language",
    to_result: "Callable[[Record, Doc], Result]",
    inputs: Sequence[str],
    output: Path | None,
    input_format: str | None,
    columns: Columns,
) -> None:
    from ..writers.jsonl import RESERVED
    from ..writers.output import is_output, write_output

    if clash := set(columns.keep) & set(RESERVED[1:]):
        raise ValueError(f"Cannot keep {clash.pop()!r}: the output has a key of that name.")
    if any(is_output(output, Path(name)) for name in inputs if name != "-"):
        raise ValueError(f"{output} is an input too. Name another file for the output.")
    errors = 0

    def records() -> Iterator[Record]:
        nonlocal errors
        for item in read_inputs(inputs, columns, input_format, partial(is_output, output)):
            if isinstance(item, Problem):
                errors += not item.is_notice
                tqdm.write(f"{'note' if item.is_notice else 'error'}: {item}", file=sys.stderr)
            else:
                yield item

    def results() -> "Iterator[Result]":
        for batch in _batches(tqdm(records(), unit=" documents", disable=None, delay=2)):
            with nlp.memory_zone():  # or the vocabulary would keep every word of the input
                docs = nlp.pipe(record.text for record in batch)
                done = [to_result(record, doc) for record, doc in zip(batch, docs, strict=True)]
            yield from done

    write_output(results(), output)
    if errors:
        raise typer.Exit(1)


def _batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    batch, characters = [], 0
    for record in records:
        batch.append(record)
        characters += len(record.text)
        if len(batch) >= _BATCH_RECORDS or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
