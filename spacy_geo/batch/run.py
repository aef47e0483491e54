"""Run a job to its output: in this process, in worker processes, or on a cluster."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..readers.inputs import check_format
from ..readers.record import Problem
from ..writers.brat import ONLY_PLACES
from ..writers.output import Output
from ..writers.result import Result
from .fingerprint import fingerprint, survey
from .job import Job
from .journal import Journal, open_journal
from .monitor import Monitor
from .plan import Batch, input_files, plan_batches
from .work import Engine, Outcome, process, split

Finish = Callable[[Iterable[Result]], Iterable[Result]]
# Up to here the work takes about as long as loading the pipeline, and workers gain nothing.
_SMALL_BATCHES, _SMALL_CHARACTERS = 4, 100_000


def run_job(
    job: Job,
    output: Output | Path | str | None,
    *,
    workers: int | None = None,
    resume: bool = False,
    scheduler: Any = None,
    finish: Finish | None = None,
    monitor: Monitor | None = None,
) -> Monitor:
    """Write the job's results, and return the monitor, which has counted them and the errors.

    `workers` is one a core by default, or none for a small input. `scheduler` is a Dask address
    or Client; the output is then a folder of parts. `finish` sees all results in order before
    they are written, and may total them.
    """
    if not isinstance(output, Output):
        output = Output(None if output is None else Path(output))
    monitor = monitor or Monitor()
    _check_job(job, output)
    if scheduler:
        _check_cluster_options(output, workers, finish)
    inputs = survey(input_files(job, output.holds))
    can_resume = inputs.size_bytes is not None and not output.is_stream
    if resume and not can_resume:
        raise ValueError("Only a run from files to a file can be resumed, not one with a pipe.")
    batches = plan_batches(job, output.holds)
    with output.claim(as_folder=bool(scheduler)), ExitStack() as stack:
        journal = None
        if can_resume:
            layout = output.format.name + " in parts" * bool(scheduler)
            same = fingerprint(job, inputs, layout)
            journal = stack.enter_context(open_journal(output.work, same, resume, monitor.say))
        if scheduler:
            from .cluster import run_cluster

            run_cluster(job, batches, inputs.size_bytes, output, scheduler, journal, monitor)
        else:
            keep_text = output.format.needs_text or finish is not None
            done = _replay(journal, batches, inputs.size_bytes, monitor)
            new = stack.enter_context(closing(_compute(job, keep_text, batches, workers)))
            results = chain(done, _record(new, journal, monitor))
            first = list(islice(results, 1))
            if not first and monitor.errors and output.is_taken:
                monitor.say(f"note: no document could be read, so {output.path} stays as it was.")
            else:
                output.write((finish or iter)(chain(first, results)))
    monitor.end()
    return monitor


def _check_job(job: Job, output: Output) -> None:
    check_format(job.input_format)
    if any(output.holds(Path(name).resolve()) for name in job.inputs):
        raise ValueError(f"{output.path} is an input too. Name another file for the output.")
    if output.format.name == "brat" and "toponym" not in job.pipes:
        raise ValueError(ONLY_PLACES)


def _check_cluster_options(output: Output, workers: int | None, finish: Finish | None) -> None:
    if output.is_stream or not output.format.has_parts:
        raise ValueError("On a cluster, the output is a folder: -o NAME.parquet or NAME.jsonl.")
    if workers is not None:
        raise ValueError("A cluster has its own workers. Leave out --workers or --scheduler.")
    if finish:
        raise ValueError("A summary cannot be made on a cluster. Leave out --scheduler.")


def _replay(
    journal: Journal | None, batches: Iterator[Batch], total_bytes: int | None, monitor: Monitor
) -> Iterator[Result]:
    """Yield the journal's results, and take their batches off `batches`."""
    done_bytes = 0
    for entry in journal.replay() if journal else ():
        done_bytes += next(batches).size_bytes
        monitor.count(len(entry["results"]), (Problem(**each) for each in entry["problems"]))
        yield from (Result(**each) for each in entry["results"])
    monitor.begin(total_bytes, done_bytes)


def _compute(
    job: Job, keep_text: bool, batches: Iterator[Batch], workers: int | None
) -> Generator[tuple[Batch, Outcome], None, None]:
    head = list(islice(batches, _SMALL_BATCHES + 1 if workers is None else 1))
    characters = sum(batch.characters for batch in head)
    is_small = len(head) == 1 or (len(head) <= _SMALL_BATCHES and characters <= _SMALL_CHARACTERS)
    if workers == 0 or not head or (workers is None and is_small):
        engine = Engine(job, keep_text)
        yield from ((batch, process(engine.call, batch.units)) for batch in chain(head, batches))
    else:
        from .pool import count_cores, run_pool

        yield from run_pool(job, keep_text, chain(head, batches), workers or count_cores())


def _record(
    outcomes: Iterable[tuple[Batch, Outcome]], journal: Journal | None, monitor: Monitor
) -> Iterator[Result]:
    for batch, outcome in outcomes:
        results, problems = split(outcome)
        if journal:
            journal.append({"results": [*map(vars, results)], "problems": [*map(vars, problems)]})
        monitor.count(len(results), problems)
        monitor.advance(batch.size_bytes)
        yield from results
