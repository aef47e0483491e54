"""What must be the same for a run to be resumed, in words that a refusal can quote."""

import hashlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from .job import Job


@dataclass(frozen=True)
class Survey:
    """A set of files, by their names, sizes and dates. Reading them all would take too long."""

    summary: str
    size_bytes: int | None  # None if one is a stream


def survey(paths: Iterable[Path]) -> Survey:
    digest = hashlib.sha256()
    count = size = 0
    has_stream = False
    for path in paths:
        count += 1
        if path.is_file():
            status = path.stat()
            size += status.st_size
            digest.update(ascii((str(path), status.st_size, status.st_mtime_ns)).encode())
        else:
            has_stream |= str(path) == "-" or path.exists()
    summary = f"{count:,} files of {size:,} bytes (names and dates {digest.hexdigest()[:12]})"
    return Survey(summary, None if has_stream else size)


def fingerprint(job: Job, inputs: Survey, output: str) -> dict[str, Any]:
    answer: Any = job.answer
    keywords = answer.keywords if isinstance(answer, partial) else {}
    gazetteer = job.pipes.get("geocode", {}).get("gazetteer")
    return {
        "version of spacy-geo": version("spacy-geo"),
        "command": {getattr(answer, "func", answer).__name__: keywords},
        "inputs": inputs.summary,
        "model": f"{job.model or 'bundled'}, {survey(_model_files(job.model)).summary}",
        "settings": {name: dict(settings) for name, settings in job.pipes.items()},
        "gazetteer": gazetteer and survey([Path(gazetteer)]).summary,
        "input options": {**asdict(job.columns), "input_format": job.input_format},
        "output format": output,
    }


def _model_files(model: str | None) -> list[Path]:
    if model is None:
        folder = Path(__file__).parent.parent / "weights"
    elif model.isidentifier() and (package := find_spec(model)) and package.origin:
        folder = Path(package.origin).parent
    else:
        folder = Path(model)
    return sorted(p for p in folder.rglob("*") if p.is_file() and p.suffix != ".pyc")
