"""Posts with coordinates, streamed from JSON Lines for `geolocate`."""

import gzip
import json
import logging
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry
from spacy.vocab import Vocab

from ..extensions import POST_SEPARATOR
from ..geodesy import parse_point
from ..ml.post_sources import Post
from ..words import replace_surrogates

logger = logging.getLogger("spacy_geo")

_SHUFFLE_BUFFER = 100_000
_POSTS_PER_VOCAB = 10_000


def list_files(path: str | Path | None) -> list[Path]:
    if path is None:
        raise ValueError("No posts were given. Set --paths.train and --paths.dev.")
    path = Path(path)
    files = sorted([*path.glob("*.jsonl"), *path.glob("*.jsonl.gz")]) if path.is_dir() else [path]
    if not files or not path.exists():
        raise FileNotFoundError(f"There are no .jsonl or .jsonl.gz posts at {path}")
    return files


def source_name(file: Path) -> str:
    return file.name.partition(".")[0]


def read_posts(file: Path, keep: Callable[[], bool] = lambda: True) -> Iterator[Post]:
    """Yield the posts of a file. A bad line is reported and costs no other."""
    source = source_name(file)
    with (gzip.open if file.suffix == ".gz" else open)(file, "rb") as lines:
        for number, line in enumerate(lines, start=1):
            if not line.strip() or not keep():
                continue
            try:
                yield parse_post(json.loads(line), source)
            except ValueError as error:
                logger.warning("%s, line %d: left out: %s", file, number, error)


def parse_post(row: Any, source: str = "") -> Post:
    if not isinstance(row, dict) or not isinstance(row.get("text"), str):
        raise ValueError('a post needs "text", "lat" and "lon"')
    others = (row.get(key) for key in ("city", "profile_location", "author"))
    city, profile, author = (replace_surrogates(str(value)) if value else None for value in others)
    point = parse_point(row.get("lat"), row.get("lon"))
    return Post(replace_surrogates(row["text"]), point, city, profile, author, source)


def read_all_posts(path: str | Path | None) -> Iterator[Post]:
    return (post for file in list_files(path) for post in read_posts(file))


def take_authors(posts: Iterable[Post], start: float, end: float) -> Iterator[Post]:
    """The posts of the authors from `start` to `end`, as shares of the range of their hashes."""
    return (post for post in posts if start <= post.author_hash / 2**64 < end)


def pool_authors(posts: Iterable[Post]) -> list[Post]:
    """For each author of several posts, the first with the texts of all."""
    by_author = defaultdict(list)
    for post in posts:
        if post.author:
            by_author[post.author].append(post)
    return [
        own[0]._replace(text=POST_SEPARATOR.join(post.text for post in own))
        for own in by_author.values()
        if len(own) > 1
    ]


def to_example(nlp: Language, post: Post) -> Example:
    predicted = nlp.make_doc(post.text)
    predicted._.profile_location = post.profile
    return Example(predicted, _with_gold(nlp.make_doc(post.text), post))


def _with_gold(doc: Doc, post: Post) -> Doc:
    doc._.coordinates, doc._.profile_location = post.point, post.profile
    doc.user_data.update(author=post.author, source=post.source)
    if post.city:
        doc.cats = {post.city: 1.0}
    return doc


@registry.readers("spacy_geo.posts.v1")
def make_post_reader(
    path: str | None,
    shuffle: bool = False,
    shares: dict[str, float] | None = None,
    seed: int = 0,
) -> Callable[[Language], Iterator[Example]]:
    """Stream a file, or a folder of them, with `text`, `lat` and `lon` on each line.

    `shuffle` is for training, with `max_epochs = -1`: it mixes the files in bounded memory, and
    leaves posts untokenized. `shares` then gives, by a file's name without extensions, the part of
    it that is drawn afresh each epoch.
    """
    rng = random.Random(seed)

    def read(nlp: Language) -> Iterator[Example]:
        files = list_files(path)
        if not shuffle:
            yield from (to_example(nlp, post) for file in files for post in read_posts(file))
            return
        number = -1
        for number, post in enumerate(_shuffle(_mix(files, shares or {}, rng), rng)):
            if number % _POSTS_PER_VOCAB == 0:
                vocab = Vocab()  # the pipeline's own would keep every string that it ever saw
            doc = _with_gold(Doc(vocab, words=[post.text or " "], spaces=[False]), post)
            yield Example(doc, doc)
        if number < 0:
            raise ValueError(f"{path} has no posts with text, lat and lon")

    return read


@registry.readers("spacy_geo.post_texts.v1")
def make_text_reader(path: str | None) -> Callable[[], Iterator[Post]]:
    """All posts, for `initialize` to count: spaCy shows it only 100 of a streamed corpus."""
    return lambda: read_all_posts(path)


def _mix(files: list[Path], shares: Mapping[str, float], rng: random.Random) -> Iterator[Post]:
    """Draw from the files by their size, so that they all run out at about the same time."""
    streams, weights = [], []
    for file in files:
        share = shares.get(source_name(file), 1.0)
        if share > 0:
            streams.append(read_posts(file, lambda share=share: rng.random() < share))  # type: ignore[misc]
            weights.append(share * file.stat().st_size + 1)
    while streams:
        (i,) = rng.choices(range(len(streams)), weights)
        if (post := next(streams[i], None)) is None:
            del streams[i], weights[i]
        else:
            yield post


def _shuffle(posts: Iterator[Post], rng: random.Random) -> Iterator[Post]:
    buffer: list[Post] = []
    for post in posts:
        if len(buffer) < _SHUFFLE_BUFFER:
            buffer.append(post)
        else:
            i = rng.randrange(_SHUFFLE_BUFFER)
            yield buffer[i]
            buffer[i] = post
    rng.shuffle(buffer)
    yield from buffer
