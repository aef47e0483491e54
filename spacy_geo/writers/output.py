"""Where results go: stdout, or a file that appears only once it is whole."""

import gzip
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from .brat import write_brat
from .delimited import write_delimited
from .docbin import write_docbin
from .geojson import write_geojson
from .html import write_report
from .jsonl import write_jsonl
from .parquet import write_parquet
from .result import Result

Writer = Callable[[Iterable[Result], BinaryIO], None]


@dataclass(frozen=True)
class Format:
    name: str
    write: Callable[[Iterable[Result], Any], None]
    needs_text: bool = False
    is_folder: bool = False  # then `write` takes a Path
    has_parts: bool = False  # a folder of such files can be read as one table


FORMATS = {
    each.name: each
    for each in (
        Format("jsonl", write_jsonl, has_parts=True),
        Format("ndjson", write_jsonl, has_parts=True),
        Format("csv", partial(write_delimited, delimiter=",")),
        Format("tsv", partial(write_delimited, delimiter="\t")),
        Format("parquet", write_parquet, has_parts=True),
        Format("geojson", write_geojson),
        Format("spacy", write_docbin, needs_text=True),
        Format("brat", write_brat, needs_text=True, is_folder=True),
        Format("html", write_report, needs_text=True),
    )
}


class Output:
    """`path` is None or `-` for stdout. `writer` is a format of the caller's own."""

    def __init__(
        self,
        path: Path | None,
        output_format: str | None = None,
        writer: Writer | None = None,
        default: str = "jsonl",
    ) -> None:
        self.path = None if path is None or str(path) in ("-", "/dev/stdout") else path
        name = self.path.name.lower() if self.path else ""
        self.is_gzipped = name.endswith(".gz")
        extension = Path(name.removesuffix(".gz")).suffix
        # A pipe or a device, such as /dev/null, is written to and never replaced.
        self.is_stream = not self.path or self.path.is_fifo() or self.path.is_char_device()
        chosen = output_format or (default if self.is_stream and not extension else extension)
        chosen = chosen.lower().lstrip(".")
        if not writer and chosen not in FORMATS:
            raise ValueError(
                f"Cannot write {output_format or path}: the extension, or --output-format, must be "
                f"one of {', '.join(FORMATS)}."
            )
        self.format = Format(chosen, writer, needs_text=True) if writer else FORMATS[chosen]
        if self.format.is_folder and self.is_stream:
            raise ValueError(f"{chosen} is a folder of files. Name it with -o.")
        self._target = Path(self.path or "-").resolve()
        self.work = self._target.with_name(f".{self._target.name}.partial")
        self.draft = self.work / "draft"

    @property
    def is_taken(self) -> bool:
        """Whether an older output is there."""
        return not self.is_stream and (self._target.is_file() or any(self._target.glob("*")))

    def holds(self, path: Path) -> bool:
        """Whether `path` is the output, a part of it, or one of its working files."""
        if self.is_stream or self._target.name not in str(path.absolute()):  # spares `resolve`
            return False
        return any(path.resolve().is_relative_to(ours) for ours in (self._target, self.work))

    @contextmanager
    def claim(self, as_folder: bool = False) -> Iterator[None]:
        """Hold the working folder. After a failure it stays, if anything is in it to resume."""
        if self.is_stream:
            yield
            return
        from filelock import FileLock, Timeout

        self._check_target(as_folder or self.format.is_folder)
        self.work.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.work / "lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise ValueError(f"Another run is writing {self.path} now.") from None
        is_spent = False
        try:
            _remove(self.draft)
            yield
            is_spent = True
        finally:
            _remove(self.draft)
            is_spent = is_spent or all(path.name == "lock" for path in self.work.iterdir())
            lock.release()
            if is_spent:
                shutil.rmtree(self.work, ignore_errors=True)

    def _check_target(self, as_folder: bool) -> None:
        if not as_folder and self._target.is_dir():
            raise ValueError(f"{self.path} is a folder. Name a file for the output.")
        # Its files may be people's corrections, and no folder can be swapped in one step.
        if as_folder and self.is_taken:
            raise ValueError(f"{self.path} exists. This output is a folder: name a new one.")

    def write(self, results: Iterable[Result]) -> None:
        """Call this inside `claim`."""
        if self.path is None:
            self._write_file(_flushing(results, sys.stdout.buffer), sys.stdout.buffer)
            sys.stdout.buffer.flush()
        elif self.is_stream:
            with self.path.open("wb") as file:
                self._write_file(results, file)
        elif self.format.is_folder:
            self.draft.mkdir()
            self.format.write(results, self.draft)
            self.publish(self.draft)
        else:
            with self.draft.open("wb") as file:
                self._write_file(results, file)
                sync(file)
            self.publish(self.draft)

    def publish(self, whole: Path) -> None:
        if self._target.is_file():
            shutil.copymode(self._target, whole)
        whole.replace(self._target)

    def _write_file(self, results: Iterable[Result], file: BinaryIO) -> None:
        if self.is_gzipped:
            with gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
                self.format.write(results, packed)
        else:
            self.format.write(results, file)


def write_output(
    results: Iterable[Result],
    path: Path | None,
    output_format: str | None = None,
    writer: Writer | None = None,
    default: str = "jsonl",
) -> None:
    """The extension picks the format, unless `output_format` does. `default` is for stdout."""
    output = Output(path, output_format, writer, default)
    with output.claim():
        output.write(results)


def sync(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


def _flushing(results: Iterable[Result], file: BinaryIO) -> Iterator[Result]:
    for result in results:
        yield result
        file.flush()


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
