"""The work on one batch, wherever it runs, and finding the document that makes it fail."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, groupby
from typing import Any

from ..readers.record import Problem, Record
from ..writers.result import Result
from .job import Job, load_pipes
from .plan import Source, Unit

Outcome = list[Result | Problem]
Call = Callable[[str, list[Unit]], Any]  # runs a method of an Engine, here or elsewhere
_PROBE = Record("probe", "Samples came from Lima, Peru.")


class BatchError(Exception):
    """A batch raised an exception, or its worker died."""


class Engine:
    """A job's loaded pipeline."""

    def __init__(self, job: Job, keep_text: bool) -> None:
        self.job = job
        self.keep_text = keep_text
        with _no_collection():
            self.nlp = load_pipes(job.model, job.pipes)
            # Pipes open their weights and gazetteer at first use. A fault there is no document's.
            self.answer([(_PROBE,)])

    def call(self, method: str, units: list[Unit]) -> Any:
        try:
            return getattr(self, method)(units)
        except Exception as error:
            raise BatchError(f"{type(error).__name__}: {error}") from error

    def read(self, units: list[Unit]) -> list[Unit]:
        return list(
            chain.from_iterable(u.read(self.job) if isinstance(u, Source) else [u] for u in units)
        )

    def answer(self, units: list[Unit]) -> Outcome:
        outcome: Outcome = []
        for is_problem, run in groupby(self.read(units), lambda unit: isinstance(unit, Problem)):
            items: list[Any] = list(run)
            if is_problem:
                outcome += items
                continue
            with self.nlp.memory_zone():  # or the vocabulary would keep every word of the input
                results = self.job.answer(self.nlp, list(chain.from_iterable(items)))
            outcome += results if self.keep_text else [replace(r, text="") for r in results]
        return outcome


@contextmanager
def _no_collection() -> Iterator[None]:
    """Loading makes many objects and little garbage. Searching them slows start-up by a tenth."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def process(call: Call, units: list[Unit]) -> Outcome:
    """Answer a batch. If it fails, try each document alone, and report those that fail again."""
    try:
        return call("answer", units)
    except BatchError:
        documents = _singly(call, "read", units)
        return list(_singly(call, "answer", documents))


def _singly(call: Call, method: str, units: Iterable[Unit]) -> Iterator[Any]:
    for unit in units:
        if isinstance(unit, Problem) or (method == "read" and not isinstance(unit, Source)):
            yield unit
            continue
        try:
            yield from call(method, [unit])
        except BatchError as error:
            name = unit.name if isinstance(unit, Source) else unit[0].group or unit[0].id
            yield Problem(str(name), str(error))


def split(outcome: Outcome) -> tuple[list[Result], list[Problem]]:
    results = [item for item in outcome if isinstance(item, Result)]
    return results, [item for item in outcome if isinstance(item, Problem)]
