"""A job on Dask distributed. Each task writes one part of the output to a shared folder."""

import shutil
import threading
import uuid
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import Any

from ..readers.record import Problem
from ..writers.output import Output, write_output
from .job import Job
from .journal import Journal
from .monitor import Monitor
from .plan import Batch, Unit
from .work import BatchError, Engine, Outcome, process, split

try:
    import distributed
except ImportError as error:
    raise ImportError('A cluster needs the dask extra: pip install ".[dask]"') from error

# A part has a batch for each this many bytes of input: small jobs still spread over the workers,
# and large ones do not make millions of files.
_BYTES_PER_STEP, _MAX_BATCHES = 10_000_000, 128
_ENGINES: dict[str, Engine] = {}  # in a worker, that of the latest run
_LOCK = threading.Lock()  # a pipeline serves one thread at a time

Receipt = tuple[int, list[Problem]]  # a part's number of results, and its problems


@dataclass(frozen=True)
class _Run:
    """What every task needs to know."""

    token: str
    job: Job
    folder: Path
    extension: str

    def call(self, method: str, units: list[Unit]) -> Any:
        with _LOCK:
            if self.token not in _ENGINES:
                _ENGINES.clear()
                _ENGINES[self.token] = Engine(self.job, keep_text=False)
            return _ENGINES[self.token].call(method, units)

    def do_part(self, number: int, batches: list[Batch]) -> Receipt:
        if not self.folder.is_dir():
            raise OSError(f"A worker cannot see {self.folder}. It must be on a shared file system.")
        return self.save(number, [item for b in batches for item in process(self.call, b.units)])

    def save(self, number: int, outcome: Outcome) -> Receipt:
        results, problems = split(outcome)
        if results:
            # Under a name of its own: a worker that is thought dead may still be writing.
            draft = self.folder.with_name(f"{uuid.uuid4().hex}.{self.extension}")
            write_output(results, draft)
            draft.replace(self.folder / f"part-{number:06}.{self.extension}")
        return len(results), problems


def run_cluster(
    job: Job,
    batches: Iterator[Batch],
    total_bytes: int | None,
    output: Output,
    scheduler: Any,
    journal: Journal | None,
    monitor: Monitor,
) -> None:
    extension = output.format.name + ".gz" * output.is_gzipped
    run = _Run(uuid.uuid4().hex, _with_absolute_paths(job), output.work / "parts", extension)
    done, done_bytes = set(), 0
    for entry in journal.replay() if journal else ():
        done.add(entry["part"])
        done_bytes += entry["bytes"]
        monitor.count(entry["results"], (Problem(**each) for each in entry["problems"]))
    if not done:
        shutil.rmtree(run.folder, ignore_errors=True)
    size = min(1 + (total_bytes or 0) // _BYTES_PER_STEP, _MAX_BATCHES)
    parts = zip(count(), iter(lambda: list(islice(batches, size)), []))
    is_client = isinstance(scheduler, distributed.Client)
    with nullcontext(scheduler) if is_client else _connect(scheduler) as client:
        run.folder.mkdir(exist_ok=True)
        monitor.begin(total_bytes, done_bytes)
        left = (part for part in parts if part[0] not in done)
        for number, part, (results, problems) in _compute(client, run, left):
            size_bytes = sum(batch.size_bytes for batch in part)
            if journal:
                entry = {"part": number, "bytes": size_bytes, "results": results}
                journal.append({**entry, "problems": [*map(vars, problems)]})
            monitor.count(results, problems)
            monitor.advance(size_bytes)
    output.publish(run.folder)


def _connect(address: str) -> Any:
    try:
        return distributed.Client(address, set_as_default=False)
    except OSError as error:
        raise OSError(f"No Dask scheduler answers at {address}: {error}") from error


def _with_absolute_paths(job: Job) -> Job:
    """Workers have working folders of their own."""

    def absolute(name: str | None) -> str | None:
        return str(Path(name).resolve()) if name and Path(name).exists() else name

    pipes = {name: dict(settings) for name, settings in job.pipes.items()}
    if "gazetteer" in pipes.get("geocode", {}):
        pipes["geocode"]["gazetteer"] = absolute(pipes["geocode"]["gazetteer"])
    return replace(job, inputs=(), pipes=pipes, model=absolute(job.model))


def _compute(
    client: Any, run: _Run, parts: Iterator[tuple[int, list[Batch]]]
) -> Iterator[tuple[int, list[Batch], Receipt]]:
    """Keep every worker busy, with only a few parts in memory for each."""
    running: dict[Any, tuple[int, list[Batch]]] = {}
    finished = distributed.as_completed(loop=client.loop)
    deadly = []
    try:
        while True:
            room = 2 * sum(client.nthreads().values()) + 8 - len(running)
            for number, part in islice(parts, max(room, 0)):
                task = partial(run.do_part, number, part)  # so that Dask does not search its data
                future = client.submit(task, key=f"spacy-geo-{run.token}-{number}")
                running[future] = number, part
                finished.add(future)
            if not running:
                break
            for future in finished.next_batch():
                number, part = running.pop(future)
                try:
                    yield number, part, _result(future)
                except BatchError:
                    deadly.append((number, part))
    finally:
        client.cancel(list(running))
    # Last, so that no other part is on a worker that one of these kills.
    call = partial(_call_worker, client, run)
    for number, part in deadly:
        outcome = [item for batch in part for item in process(call, batch.units)]
        yield number, part, run.save(number, outcome)


def _call_worker(client: Any, run: _Run, method: str, units: list[Unit]) -> Any:
    return _result(client.submit(partial(run.call, method, units), key=uuid.uuid4().hex))


def _result(future: Any) -> Any:
    try:
        return future.result()
    except distributed.KilledWorker:  # Dask has tried it on several workers by now
        raise BatchError("it killed its worker") from None
    except distributed.CancelledError as error:
        raise ConnectionError(f"The cluster dropped the job: {error}") from error
