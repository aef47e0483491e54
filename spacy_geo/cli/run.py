"""What `places` and `locate` share: running a job, with progress and messages on stderr."""

import shutil
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import Any

import typer

from ..batch import Job, Monitor, run_job
from ..batch.run import Finish
from ..writers.output import Output, Writer

_BAR = "{percentage:3.0f}%|{bar}| {desc}, {elapsed} so far, {remaining} left"
_LINE = "{percentage:.0f}%: {desc}, {elapsed} so far, {remaining} left"
_COUNTER = "{desc}, {elapsed} so far"
_QUIET_SECONDS = 2  # a shorter run shows no progress


class _Progress(Monitor):
    """A bar on a terminal. A log gets a line now and then, and less often as the run goes on."""

    def __init__(self) -> None:
        super().__init__()
        self._is_terminal = sys.stderr.isatty()
        self._has_bar = False

    def say(self, message: str) -> None:
        self.close()
        typer.echo(message, err=True)

    def begin(self, total_bytes: int | None, done_bytes: int) -> None:
        if self.results:
            self.say(f"note: resuming after {self.results:,} documents.")
        self._total_bytes, self._bytes = total_bytes, done_bytes
        self._start = time.monotonic(), self.results, done_bytes
        self._batches = 0
        self._due: float = _QUIET_SECONDS

    def advance(self, size_bytes: int) -> None:
        from tqdm import tqdm

        self._bytes += size_bytes
        self._batches += 1  # the first one's time is mostly start-up
        started, results_then, bytes_then = self._start
        if (elapsed := time.monotonic() - started) < self._due or self._batches == 1:
            return
        self._due = elapsed + (0.3 if self._is_terminal else min(5 + elapsed / 5, 300))
        layout = _COUNTER if not self._total_bytes else _BAR if self._is_terminal else _LINE
        line = tqdm.format_meter(
            self._bytes,
            self._total_bytes,
            elapsed,
            ncols=shutil.get_terminal_size().columns - 1 if self._is_terminal else None,
            prefix=f"{self.results:,} documents, {(self.results - results_then) / elapsed:,.1f}/s",
            bar_format=layout,
            initial=bytes_then,
        )
        self._has_bar = self._is_terminal
        typer.echo("\r" * self._has_bar + line, err=True, nl=not self._has_bar)

    def close(self) -> None:
        if self._has_bar:
            typer.echo("\r\x1b[K", err=True, nl=False)
        self._has_bar = False


def run(
    job: Job,
    output: Path | None,
    output_format: str | None = None,
    *,
    workers: int | None = None,
    resume: bool = False,
    scheduler: str | None = None,
    finish: Finish | None = None,
    writer: Writer | None = None,
) -> None:
    """`finish` is `run_job`'s, and `writer` is `Output`'s. Exit with 1 if any input failed."""
    target, monitor = Output(output, output_format, writer), _Progress()
    settings: dict[str, Any] = {"workers": workers, "resume": resume, "scheduler": scheduler}
    try:
        with closing(monitor):
            run_job(job, target, finish=finish, monitor=monitor, **settings)
    except (KeyboardInterrupt, OSError):
        if not target.is_stream and target.work.exists():
            monitor.say("note: the finished work is kept. Add --resume to the command to go on.")
        raise
    if monitor.errors:
        raise typer.Exit(1)
