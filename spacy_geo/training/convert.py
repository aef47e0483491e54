"""Annotated corpora of any known format, split by document and stored as `.spacy`."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from glob import glob
from pathlib import Path

from spacy.language import Language
from spacy.tokens import DocBin

from .. import PIPES, load
from ..annotations import AnnotatedText
from .corpora.brat import read_brat
from .corpora.conll import read_conll
from .corpora.idrisi import read_idrisi
from .corpora.inline import read_inline
from .corpora.news_xml import read_news_xml


def blank_pipeline() -> Language:
    return load(exclude=PIPES)


def read_docbin(path: Path) -> Iterator[AnnotatedText]:
    vocab = blank_pipeline().vocab
    for file in sorted(path.rglob("*.spacy")) if path.is_dir() else [path]:
        for number, doc in enumerate(DocBin().from_disk(file).get_docs(vocab), start=1):
            if (gold := AnnotatedText.from_doc(doc)) is None:
                raise ValueError(f'{file}, document {number}: no spans["toponyms"] and no entities')
            yield gold


READERS: dict[str, Callable[[Path], Iterator[AnnotatedText]]] = {
    "brat": read_brat,
    "conll": read_conll,
    "news-xml": read_news_xml,
    "inline": read_inline,
    "idrisi": read_idrisi,
    "spacy": read_docbin,
}
_SUFFIXES = {".ann": "brat", ".xml": "news-xml", ".spacy": "spacy", ".md": "inline"}


def read_corpus(path: Path, corpus_format: str | None = None) -> list[AnnotatedText]:
    """Read a file, a folder or a pattern such as `*/train.txt`.

    The extensions tell the format; a file with another one is CoNLL.
    """
    if not path.exists():
        if not (matches := sorted(glob(str(path)))):  # noqa: PTH207 (it may be absolute)
            raise FileNotFoundError(f"{path} does not exist")
        return [text for match in matches for text in read_corpus(Path(match), corpus_format)]
    if corpus_format is None:
        files = path.iterdir() if path.is_dir() else [path]
        suffixes = {file.suffix.lower() for file in files}
        corpus_format = next((_SUFFIXES[s] for s in _SUFFIXES if s in suffixes), "conll")
    if corpus_format not in READERS:
        raise ValueError(f"Unknown format {corpus_format!r}. Choose from {', '.join(READERS)}.")
    if path.is_dir() and corpus_format in ("conll", "news-xml"):
        raise ValueError(f"{path} has no .ann, .md or .spacy files. Name one file of it instead.")
    if not (texts := list(READERS[corpus_format](path))):
        raise ValueError(f"{path} has no documents in {corpus_format} format")
    return texts


def take_share(texts: list[AnnotatedText], start: float, end: float) -> list[AnnotatedText]:
    """The documents from `start` to `end`, as shares of an order that depends on their ids only."""
    order = sorted(texts, key=lambda text: hashlib.sha256(text.id.encode()).digest())
    return order[round(start * len(texts)) : round(end * len(texts))]


def write_docbin(texts: Iterable[AnnotatedText], path: Path) -> None:
    nlp = blank_pipeline()
    path.parent.mkdir(parents=True, exist_ok=True)
    DocBin(docs=(text.to_doc(nlp) for text in texts), store_user_data=True).to_disk(path)
