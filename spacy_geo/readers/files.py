"""The files in a folder, and those packed in a file: gzip, bzip2, xz, tar and zip."""

import bz2
import gzip
import io
import lzma
import math
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, Any

from ..tables.workbook import MAX_RATIO, MAX_SLACK_BYTES
from .record import SKIPPED, Problem

MAX_ARCHIVE_DEPTH = 3
MAX_COPY_BYTES = 2_000_000_000  # of a PDF, workbook or zip that is itself packed
READ_ERRORS = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,  # of a zip with a password or an unknown compression
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
)
_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".tgz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}


class UnpacksTooFar(Exception):
    """Ends the outermost archive, whichever of its members is being read."""


@dataclass(frozen=True)
class File:
    """An open file, to be read before the next one is asked for."""

    name: str
    stream: io.BufferedReader
    suffix: str  # in lower case, and without that of the compression
    is_member: bool  # of an archive


def describe(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def list_files(name: str, ignore: Callable[[Path], bool] = lambda path: False) -> Iterator[Path]:
    """A folder's files by name, without those in hidden folders. Any other path gives itself."""
    if Path(name).is_dir():
        yield from (path for path in _walk(Path(name), ()) if not ignore(path))
    else:
        yield Path(name)


def _walk(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    if (real := folder.resolve()) in above:  # a link back up
        return
    try:
        entries = sorted((path.name, path.is_dir()) for path in folder.iterdir())
    except OSError:
        yield folder  # opening it names the cause
        return
    for name, is_folder in entries:
        path = folder / name
        if not is_folder and (path.is_file() or not path.exists()):  # no pipe, which would block
            yield path
        elif is_folder and not name.startswith("."):
            yield from _walk(path, (*above, real))


def unpack(stream: IO[bytes], name: str) -> Iterator[File | Problem]:
    """The file itself or, in the order in which they were packed, an archive's members."""
    size = math.inf
    if stream.seekable():
        start = stream.tell()
        size = stream.seek(0, io.SEEK_END)
        stream.seek(start)
    yield from _unpack(stream, name, _Allowance(size * MAX_RATIO + MAX_SLACK_BYTES), 0)


@contextmanager
def seekable(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """The stream or a temporary copy of it, for the formats that are read from their end."""
    if stream.seekable():
        yield stream
        return
    with tempfile.TemporaryFile() as copy:
        while chunk := stream.read(1 << 20):
            if copy.tell() > MAX_COPY_BYTES:
                raise ValueError(f"larger than the limit of {MAX_COPY_BYTES:,} bytes. Unpack it.")
            copy.write(chunk)
        copy.seek(0)
        yield copy


@dataclass
class _Allowance:
    """The bytes that a file may still unpack to, at all its levels together."""

    left: float

    def require(self, size: int) -> None:
        if size > self.left:
            raise UnpacksTooFar(
                f"it unpacks to more than the limit of {MAX_RATIO} times its size. "
                "If that is right, unpack it first."
            )


class _Forward(io.RawIOBase):
    """A stream to be read once, which takes what it gives from an allowance."""

    def __init__(self, stream: IO[bytes], allowance: _Allowance | None) -> None:
        self.stream, self.allowance = stream, allowance or _Allowance(math.inf)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # read1 gives up all that a damaged file holds before it raises
        data = getattr(self.stream, "read1", self.stream.read)(len(buffer))
        self.allowance.require(len(data))
        self.allowance.left -= len(data)
        buffer[: len(data)] = data
        return len(data)


def _forward(stream: IO[bytes], allowance: _Allowance | None) -> io.BufferedReader:
    return io.BufferedReader(_Forward(stream, allowance), 1 << 16)


def _unpack(
    stream: IO[bytes], name: str, allowance: _Allowance, depth: int
) -> Iterator[File | Problem]:
    path = PurePath(name.lower())
    suffix = "" if depth and path.name.startswith(".") else path.suffix
    try:
        if suffix in _DECOMPRESSORS:
            stream = _forward(_DECOMPRESSORS[suffix](stream), allowance)
            suffix = ".tar" if suffix == ".tgz" else PurePath(path.stem).suffix
        if suffix not in (".tar", ".zip"):
            buffered = stream if isinstance(stream, io.BufferedReader) else _forward(stream, None)
            yield File(name, buffered, suffix, depth > 0)
        elif depth == MAX_ARCHIVE_DEPTH:
            raise ValueError(f"archives nested deeper than the limit of {MAX_ARCHIVE_DEPTH}")
        else:
            members = _tar_members if suffix == ".tar" else _zip_members
            for inner, member in members(stream, allowance):
                where = f"{name}/{inner.removeprefix('./')}"
                if member is None:
                    yield Problem(where, SKIPPED, is_notice=True)
                elif isinstance(member, Exception):
                    yield Problem(where, describe(member))
                else:
                    yield from _unpack(member, where, allowance, depth + 1)
    except READ_ERRORS as error:
        yield Problem(name, describe(error))


_Members = Iterator[tuple[str, IO[bytes] | Exception | None]]


def _tar_members(stream: IO[bytes], allowance: _Allowance) -> _Members:
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        while member := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # or it keeps every header
            if member.isfile() and (data := archive.extractfile(member)):
                yield member.name, _forward(data, allowance if member.issparse() else None)
            elif not member.isdir():  # a link or device
                yield member.name, None


def _zip_members(stream: IO[bytes], allowance: _Allowance) -> _Members:
    with seekable(stream) as file, zipfile.ZipFile(file) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        allowance.require(sum(member.file_size for member in members))
        for member in members:
            try:
                data = archive.open(member)
            except READ_ERRORS as error:
                yield member.filename, error
                continue
            with data:
                yield member.filename, _forward(data, allowance)
