"""What `places` and `locate` share: from inputs through a pipeline to the output."""

import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import typer
from tqdm import tqdm

from ..batch.job import Job, load_pipes
from ..readers.inputs import read_inputs
from ..readers.record import Problem, Record
from ..writers.result import Result

_BATCH_RECORDS, _BATCH_CHARACTERS = 256, 100_000


def run(
    job: Job,
    output: Path | None,
    output_format: str | None = None,
    *,
    workers: int | None = None,
    resume: bool = False,
    scheduler: str | None = None,
    finish: Callable[[Iterable[Result]], Iterable[Result]] = iter,
    writer: Callable[[Iterable[Result], BinaryIO], None] | None = None,
) -> None:
    inputs, columns, input_format = job.inputs, job.columns, job.input_format
    nlp = load_pipes(job.model, job.pipes)
    from ..writers.output import Output, write_output

    out = Output(output, output_format, writer)
    if any(out.holds(Path(name)) for name in inputs if name != "-"):
        raise ValueError(f"{output} is an input too. Name another file for the output.")
    errors = 0

    def records() -> Iterator[Record]:
        nonlocal errors
        for item in read_inputs(inputs, columns, input_format, out.holds):
            if isinstance(item, Problem):
                errors += not item.is_notice
                tqdm.write(f"{'note' if item.is_notice else 'error'}: {item}", file=sys.stderr)
            else:
                yield item

    def results() -> "Iterator[Result]":
        for batch in _batches(tqdm(records(), unit=" documents", disable=None, delay=2)):
            with nlp.memory_zone():  # or the vocabulary would keep every word of the input
                done = job.answer(nlp, batch)
            yield from done

    write_output(finish(results()), output, output_format, writer)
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
