"""CoNLL columns: a token first, an IOB1 or IOB2 tag last, and a blank line after each sentence."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ...annotations import AnnotatedText, Mention

_PLACE_TYPES = {"loc", "location", "gpe", "country"}
_TAG = re.compile(r"O|[BI]-\w+")
_NO_SPACE_BEFORE = {".", ",", ";", ":", "!", "?", ")", "'s", "n't", "%"}


def read_conll(path: Path) -> Iterator[AnnotatedText]:
    """Yield each sentence, with its punctuation joined to the words again."""
    with path.open(encoding="utf-8-sig") as file:
        rows = enumerate((line.split() for line in file), start=1)
        for filled, group in groupby(rows, key=lambda row: bool(row[1])):
            sentence = list(group)
            if filled and sentence[0][1][0] != "-DOCSTART-":
                yield _parse_sentence(path, sentence)


def _parse_sentence(path: Path, rows: list[tuple[int, list[str]]]) -> AnnotatedText:
    text, previous = "", ""
    mentions: list[Mention] = []
    for line, (word, *columns) in rows:
        if not columns and _TAG.fullmatch(word):
            continue  # the token is white space
        prefix, _, kind = (columns[-1] if columns else "").partition("-")
        if prefix not in ("B", "I", "O"):
            raise ValueError(f"{path}, line {line}: the last column must be a tag such as B-LOC")
        if text and word not in _NO_SPACE_BEFORE and not text.endswith(("(", "#", "@")):
            text += " "
        start = len(text)
        text += word
        if kind.lower() in _PLACE_TYPES:
            if prefix == "I" and kind == previous:
                start = mentions.pop().start
            mentions.append(Mention(start, len(text)))
        previous = kind
    return AnnotatedText(text, tuple(mentions), id=f"{path.name}:{rows[0][0]}")
