"""The files behind a path: stdin, a file, or those in a folder, tar or zip, decompressed."""

import bz2
import gzip
import io
import lzma
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any

from .record import Problem

READ_ERRORS = (
    *(OSError, EOFError, ValueError),
    *(zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile),
)
_DECOMPRESSORS: dict[str, Any] = {
    ".gz": gzip.open,
    ".tgz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}


@dataclass(frozen=True)
class File:
    """An open file, to be read before the next one is asked for."""

    name: str
    stream: io.BufferedReader
    suffix: str  # in lower case, and without that of the compression
    is_inside: bool  # a folder or an archive, and so not named by the user
    is_hidden: bool = False


def describe(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def walk(name: str, ignore: Callable[[Path], bool]) -> Iterator[File | Problem]:
    """A folder's files come in the order of their paths, an archive's as they were packed."""
    if name == "-":
        yield File(name, io.BufferedReader(sys.stdin.buffer), "", False)
    elif Path(name).is_dir():
        paths = sorted(p for p in Path(name).rglob("*") if p.is_file() and not ignore(p))
        for path in paths:
            yield from _open(str(path), lambda path=path: path.open("rb"), True)
        if not paths:
            yield Problem(name, "the folder is empty", is_notice=True)
    else:
        yield from _open(name, lambda: open(name, "rb"), False)


def _open(name: str, opener: Any, is_inside: bool) -> Iterator[File | Problem]:
    path = PurePath(name.lower())
    suffix = path.suffix
    try:
        with opener() as stream:
            if suffix in _DECOMPRESSORS:
                stream = _DECOMPRESSORS[suffix](stream)
                suffix = ".tar" if suffix == ".tgz" else path.with_suffix("").suffix
            if suffix == ".tar":
                with tarfile.open(fileobj=stream, mode="r|") as tar:
                    for member in tar:
                        if member.isfile():
                            yield from _open(
                                f"{name}/{member.name}", lambda m=member: tar.extractfile(m), True
                            )
            elif suffix == ".zip":
                with zipfile.ZipFile(stream) as archive:
                    for entry in archive.infolist():
                        if not entry.is_dir():
                            yield from _open(
                                f"{name}/{entry.filename}", lambda e=entry: archive.open(e), True
                            )
            else:
                yield File(name, stream, suffix, is_inside, is_inside and path.name.startswith("."))
    except READ_ERRORS as error:
        yield Problem(name, describe(error))
