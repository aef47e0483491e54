"""What `places` and `locate` share: running a job, with progress and messages on stderr."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Any

import typer

from ..batch import Job, Monitor, run_job
from ..batch.job import load_pipes as load_pipes
from ..batch.run import Finish
from ..writers.output import Output, Writer

_BAR = "{percentage:3.0f}%|{bar}| {desc}, {elapsed} so far, {remaining} left"
_COUNTER = "{desc}, {elapsed} so far"


class _Terminal(Monitor):
    """A bar on a terminal, and now and then an update in a log."""

    bar: Any = None

    def say(self, message: str) -> None:
        if self.bar is None:
            typer.echo(message, err=True)
        else:
            self.bar.write(message, file=sys.stderr)

    def begin(self, total_bytes: int | None, done_bytes: int) -> None:
        from tqdm import tqdm

        if self.results:
            self.say(f"note: resuming after {self.results:,} documents.")
        self._resumed = self.results
        self.bar = tqdm(
            total=total_bytes,
            initial=done_bytes,
            bar_format=_BAR if total_bytes else _COUNTER,
            delay=2,
            mininterval=0.5 if sys.stderr.isatty() else 10,
            miniters=0,
            smoothing=0,
        )

    def advance(self, size_bytes: int) -> None:
        rate = (self.results - self._resumed) / max(self.bar.format_dict["elapsed"], 1e-3)
        self.bar.set_description_str(f"{self.results:,} documents, {rate:,.1f}/s", refresh=False)
        self.bar.update(size_bytes)

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()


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
    target, monitor = Output(output, output_format, writer), _Terminal()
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
