"""Unpacking and checking the corpora. `spacy project assets` exits with 0 on a bad download."""

import hashlib
import json
import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any


def check_corpora(data: Path, manifest: Path, downloads: Path | None = None) -> Iterator[str]:
    """Yield what is wrong. The manifest maps each path under `data` to its `source`, in words,
    and where known its `sha256`, and the `download` and the `member` of it that holds it."""
    for name, entry in json.loads(manifest.read_text(encoding="utf-8")).items():
        path = data / name
        if not path.exists() and downloads and "download" in entry:
            try:
                _unpack(downloads / entry["download"], entry, path)
            except zipfile.BadZipFile:
                yield f"{downloads / entry['download']} is broken. Delete it and fetch it again."
                continue
        if not path.exists():
            yield f"{path} is missing. {entry['source']}"
        elif "sha256" in entry and digest(path) != entry["sha256"]:
            yield f"{path} differs from the copy that our figures come from. {entry['source']}"


def digest(path: Path) -> str:
    """SHA-256 of a file, or of the names and digests of a folder's visible files."""
    if path.is_file():
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    files = sorted(file for file in path.iterdir() if file.is_file() and file.name[0] != ".")
    return hashlib.sha256("".join(f"{f.name} {digest(f)}\n" for f in files).encode()).hexdigest()


def _unpack(download: Path, entry: dict[str, Any], target: Path) -> None:
    if not download.exists():
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    if "member" not in entry:
        shutil.copyfile(download, target)
        return
    with zipfile.ZipFile(download) as archive:
        for info in archive.infolist():
            # A repository's archive has one folder at the top, named for the commit.
            member = PurePosixPath(info.filename.partition("/")[2])
            if member.is_relative_to(entry["member"]) and not info.is_dir():
                info.filename = str(member.relative_to(entry["member"]))
                archive.extract(info, target)
