"""Cut the input into batches. They depend on the input alone, never on who will work on them."""

import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from ..readers.files import describe, list_files
from ..readers.inputs import read_file
from ..readers.record import Problem, Record
from .job import Job

_BATCH_RECORDS, _BATCH_CHARACTERS = 256, 50_000
_SMALL_FILE_BYTES = 1_000_000
# The formats that usually hold one document, with the rough bytes for a character of its text.
_DOCUMENTS = {".txt": 1, ".text": 1, ".md": 1, ".xml": 3, ".nxml": 3, ".pdf": 10}

Ignore = Callable[[Path], bool]


@dataclass(frozen=True)
class Source:
    """An input file, or stdin. A worker that is sent one reads it itself."""

    name: str
    path: Path  # absolute
    is_inside: bool  # a folder, and so not named by the user

    def read(self, job: Job) -> Iterator["Unit"]:
        return (_as_unit(item) for item, _ in self.read_sized(job))

    def read_sized(self, job: Job) -> Iterator[tuple[Record | Problem, int]]:
        """Each item, with the bytes of the file that were read for it."""
        done = 0
        try:
            with nullcontext(sys.stdin.buffer) if self.name == "-" else self.path.open("rb") as raw:
                can_tell = raw.seekable()
                for item in read_file(
                    raw, self.name, job.columns, job.input_format, self.is_inside
                ):
                    position = max(done, raw.tell()) if can_tell and not raw.closed else done
                    yield item, position - done
                    done = position
        except OSError as error:
            yield Problem(self.name, describe(error)), 0


Unit = tuple[Record, ...] | Source | Problem  # the records are one document, or one group


@dataclass
class Batch:
    units: list[Unit] = field(default_factory=list)
    size_bytes: int = 0  # of input
    records: int = 0
    characters: int = 0  # a guess, for a file that is not yet read


def input_files(job: Job, ignore: Ignore) -> Iterator[Path]:
    for name in job.inputs:
        yield from list_files(name, ignore)


def plan_batches(job: Job, ignore: Ignore) -> Iterator[Batch]:
    batch = Batch()
    for unit, size_bytes in _units(job, ignore):
        batch.units.append(unit)
        batch.size_bytes += size_bytes
        batch.records += len(unit) if isinstance(unit, tuple) else 1
        if isinstance(unit, Source):
            batch.characters += size_bytes // _DOCUMENTS[unit.path.suffix.lower()]
        elif isinstance(unit, tuple):
            batch.characters += sum(len(record.text) for record in unit)
        if batch.records >= _BATCH_RECORDS or batch.characters >= _BATCH_CHARACTERS:
            yield batch
            batch = Batch()
    if batch.units:
        yield batch


def _units(job: Job, ignore: Ignore) -> Iterator[tuple[Unit, int]]:
    sources = _sources(job, ignore)
    if job.columns.group:
        from .groups import gather_groups

        yield from gather_groups(pair for source in sources for pair in _read(job, source))
        return
    for source in sources:
        if isinstance(source, Source) and (size := _document_size(source)):
            yield source, size
        else:
            yield from ((_as_unit(item), size) for item, size in _read(job, source))


def _sources(job: Job, ignore: Ignore) -> Iterator[Source | Problem]:
    for name in job.inputs:
        if not _is_folder(name):
            yield Source(name, Path(name).absolute(), is_inside=False)
            continue
        path = None
        for path in list_files(name, ignore):
            yield Source(str(path), path.absolute(), is_inside=True)
        if path is None:
            yield Problem(name, "the folder is empty", is_notice=True)


def _document_size(source: Source) -> int | None:
    """The size of a file that is best left to a worker: parsing is then shared out too, and a
    PDF that crashes its parser costs no more than itself."""
    suffix = source.path.suffix.lower()
    if suffix not in _DOCUMENTS or not source.path.is_file():
        return None
    size = source.path.stat().st_size
    return size if size <= _SMALL_FILE_BYTES or suffix == ".pdf" else None


def _read(job: Job, source: Source | Problem) -> Iterator[tuple[Record | Problem, int]]:
    return source.read_sized(job) if isinstance(source, Source) else iter([(source, 0)])


def _as_unit(item: Record | Problem) -> Unit:
    return item if isinstance(item, Problem) else (item,)


def _is_folder(name: str) -> bool:
    return name != "-" and Path(name).is_dir()
