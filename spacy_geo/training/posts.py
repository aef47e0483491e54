"""Posts with coordinates, streamed from JSON Lines for `geolocate`."""

import gzip
import json
import logging
import random
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry
from spacy.vocab import Vocab

from .. import extensions  # noqa: F401
from ..geodesy import parse_point
from ..words import replace_surrogates

logger = logging.getLogger("spacy_geo")

_SHUFFLE_BUFFER = 100_000
_POSTS_PER_VOCAB = 10_000


class Post(NamedTuple):
    text: str
    point: tuple[float, float]
    city: str | None  # a corpus's own label, used in scoring only


def list_files(path: str | Path | None) -> list[Path]:
    if path is None:
        raise ValueError("No posts were given. Set --paths.train and --paths.dev.")
    path = Path(path)
    files = sorted([*path.glob("*.jsonl"), *path.glob("*.jsonl.gz")]) if path.is_dir() else [path]
    if not files or not path.exists():
        raise FileNotFoundError(f"There are no .jsonl or .jsonl.gz posts at {path}")
    return files


def read_posts(file: Path, keep: Callable[[], bool] = lambda: True) -> Iterator[Post]:
    """Yield the posts of a file. A bad line is reported and costs no other."""
    with (gzip.open if file.suffix == ".gz" else open)(file, "rb") as lines:
        for number, line in enumerate(lines, start=1):
            if not line.strip() or not keep():
                continue
            try:
                row = json.loads(line)
                if not isinstance(row, dict) or not isinstance(row.get("text"), str):
                    raise ValueError('a post needs "text", "lat" and "lon"')
                point = parse_point(row.get("lat"), row.get("lon"))
            except ValueError as error:
                logger.warning("%s, line %d: left out: %s", file, number, error)
            else:
                yield Post(replace_surrogates(row["text"]), point, row.get("city"))


def to_example(nlp: Language, post: Post) -> Example:
    reference = nlp.make_doc(post.text)
    reference._.coordinates = post.point
    if post.city:
        reference.cats = {post.city: 1.0}
    return Example(nlp.make_doc(post.text), reference)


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
            doc = Doc(vocab, words=[post.text or " "], spaces=[False])
            doc._.coordinates = post.point
            yield Example(doc, doc)
        if number < 0:
            raise ValueError(f"{path} has no posts with text, lat and lon")

    return read


@registry.readers("spacy_geo.post_texts.v1")
def make_text_reader(path: str | None) -> Callable[[], Iterator[str]]:
    """All texts, for the vocabulary. spaCy shows a pipe only 100 examples of a streamed corpus."""
    return lambda: (post.text for file in list_files(path) for post in read_posts(file))


def _mix(files: list[Path], shares: Mapping[str, float], rng: random.Random) -> Iterator[Post]:
    """Draw from the files by their size, so that they all run out at about the same time."""
    streams, weights = [], []
    for file in files:
        share = shares.get(file.name.partition(".")[0], 1.0)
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
