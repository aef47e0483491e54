"""Training posts from Twitter's JSON, W-NUT's files or our own JSON Lines."""

import gzip
import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from spacy.tokens import DocBin

from ..ml.post_sources import Post
from ..readers.files import READ_ERRORS, File, UnpacksTooFar, describe, list_files, unpack
from ..readers.jsonl import read_objects
from ..readers.record import Problem
from .convert import blank_pipeline
from .posts import parse_post, to_example

POST_FORMATS = ("posts", "twitter", "jsonl", "json")
_SUFFIXES = {".jsonl", ".ndjson", ".json", ".tweetout", ".idtweet"}
_LABEL_KEYS = ("lat", "lon", "city", "author")


def holds_posts(path: Path) -> bool:
    """A folder of brat files or DocBins may have some JSON beside them, and holds no posts."""
    files = list(path.iterdir()) if path.is_dir() else [path]
    return any(map(_is_json, files)) and not any(f.suffix in (".ann", ".spacy") for f in files)


def _is_json(path: Path) -> bool:
    return not _SUFFIXES.isdisjoint(suffix.lower() for suffix in path.suffixes[-2:])


class PostJoiner:
    """Yields the posts that have a point. W-NUT keeps texts and labels apart; they meet by id."""

    def __init__(self, paths: Sequence[Path], report: Callable[[Problem], None]) -> None:
        self._files = [
            file
            for path in paths
            for file in list_files(str(path))
            if file == path or _is_json(file)
        ]
        self._report = report
        self.counts: Counter[str] = Counter()

    def __iter__(self) -> Iterator[Post]:
        with closing(sqlite3.connect("")) as labels:  # a temporary file
            labels.execute("CREATE TABLE labels (id TEXT PRIMARY KEY, json TEXT, used INTEGER)")
            rows = (
                (str(row["id"]), json.dumps({key: row[key] for key in _LABEL_KEYS if key in row}))
                for _, row in self._objects(lambda problem: None)
                if _is_label(row)
            )
            labels.executemany("INSERT OR REPLACE INTO labels VALUES (?, ?, 0)", rows)
            for where, row in self._objects(self._fail):
                if not _is_label(row):
                    query = "UPDATE labels SET used = 1 WHERE id = ? RETURNING json"
                    label = labels.execute(query, [str(row.get("id"))]).fetchone()
                    yield from self._parse(where, row | json.loads(label[0]) if label else row)
            (unused,) = labels.execute("SELECT count(*) FROM labels WHERE NOT used").fetchone()
            self.counts["labels without a text"] = unused

    def _parse(self, where: str, row: dict[str, Any]) -> Iterator[Post]:
        if "text" in row and row.get("lat") is None and row.get("lon") is None:
            self.counts["posts without an exact point"] += 1
            return
        try:
            yield parse_post(row)
        except ValueError as error:
            self._fail(Problem(where, str(error)))

    def _fail(self, problem: Problem) -> None:
        self.counts["errors"] += 1
        self._report(problem)

    def _objects(self, report: Callable[[Problem], None]) -> Iterator[tuple[str, dict[str, Any]]]:
        for path in self._files:
            try:
                with path.open("rb") as stream:
                    for file in unpack(stream, str(path)):
                        items = (
                            read_objects(file.stream, file.name)
                            if isinstance(file, File)
                            else [file]
                        )
                        for item in items:
                            if isinstance(item, Problem):
                                report(item)
                            else:
                                yield f"{path}, record {item[0]}", item[1]
            except (*READ_ERRORS, UnpacksTooFar) as error:
                report(Problem(str(path), describe(error)))


def _is_label(row: dict[str, Any]) -> bool:
    return "text" not in row and "id" in row and "lat" in row


def write_posts(posts: Iterable[Post], path: Path) -> int:
    """Write .jsonl, .jsonl.gz or .spacy, and return the number of posts. No posts, no file."""
    if not path.name.endswith((".jsonl", ".jsonl.gz", ".spacy")):
        raise ValueError(f"Cannot write posts to {path}: use .jsonl, .jsonl.gz or .spacy.")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.partial")
    try:
        count = (_write_docbin if path.suffix == ".spacy" else _write_lines)(posts, draft)
        if count:
            draft.replace(path)
        return count
    finally:
        draft.unlink(missing_ok=True)


def _write_docbin(posts: Iterable[Post], path: Path) -> int:
    nlp = blank_pipeline()
    docs = DocBin(docs=(to_example(nlp, post).reference for post in posts), store_user_data=True)
    docs.to_disk(path)
    return len(docs)


def _write_lines(posts: Iterable[Post], path: Path) -> int:
    count = 0
    with (gzip.open if path.stem.endswith(".gz") else open)(path, "wb") as file:
        for post in posts:
            row = {"text": post.text, "lat": post.point[0], "lon": post.point[1]}
            others = {"city": post.city, "author": post.author, "profile_location": post.profile}
            row |= {key: value for key, value in others.items() if value}
            file.write(json.dumps(row, ensure_ascii=False).encode() + b"\n")
            count += 1
    return count
