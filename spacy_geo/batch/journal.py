"""The finished work of a run, kept beside its output until that is whole.

The file is a row of entries: four bytes of length, then JSON under zlib, whose checksum tells a
whole entry from one that a crash cut short. The first entry describes the job.
"""

import json
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

FORMAT_VERSION = 1
_PRECIOUS_SECONDS = 600  # a forgotten --resume does not throw away a run that took longer


class Journal:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def replay(self) -> Iterator[Any]:
        """Yield the whole entries, and then drop what follows them."""
        while True:
            start = self._file.tell()
            try:
                data = zlib.decompress(self._file.read(int.from_bytes(self._file.read(4))))
            except zlib.error:
                self._file.truncate(self._file.seek(start))
                return
            yield json.loads(data)

    def append(self, entry: Any) -> None:
        data = zlib.compress(json.dumps(entry, check_circular=False).encode(), 1)
        self._file.write(len(data).to_bytes(4) + data)
        self._file.flush()


@contextmanager
def open_journal(
    folder: Path, job: dict[str, Any], resume: bool, say: Callable[[str], None]
) -> Iterator[Journal]:
    """Continue the journal in `folder`, or start one. `job` has what must not change."""
    path = folder / "journal"
    path.open("ab").close()  # `touch` would change its date
    changed = path.stat().st_mtime
    start = 0
    try:
        with path.open("r+b") as file:
            journal = Journal(file)
            header = next(journal.replay(), None)
            if header and resume:
                _check_same(header, job, folder)
            else:
                _check_spare(header, changed, folder)
                if header or resume:
                    reason = "no --resume was given" if header else "no unfinished run is there"
                    say(f"note: starting from the beginning, since {reason}.")
                file.truncate(file.seek(0))
                journal.append({"format_version": FORMAT_VERSION, "started": time.time(), **job})
            start = file.tell()
            yield journal
    finally:
        if path.stat().st_size <= start:  # it holds no work
            path.unlink()


def _check_spare(header: dict[str, Any] | None, changed: float, folder: Path) -> None:
    if header and changed - header["started"] > _PRECIOUS_SECONDS:
        raise ValueError(
            f"A long run to this output is unfinished. Add --resume to finish it, or delete "
            f"{folder} to start again."
        )


def _check_same(header: dict[str, Any], job: dict[str, Any], folder: Path) -> None:
    wanted = {"format_version": FORMAT_VERSION, **json.loads(json.dumps(job))}
    for name, value in wanted.items():
        if header.get(name) != value:
            raise ValueError(
                f"Cannot resume, because of a change in the {name}: before, {header.get(name)}; "
                f"now, {value}. Undo that, or delete {folder} to start again."
            )
