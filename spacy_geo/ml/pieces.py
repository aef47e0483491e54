"""From text to word pieces, cut into windows that a BERT can take."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.lang.en.stop_words import STOP_WORDS
from tokenizers import Tokenizer

from ..gazetteer.default import open_default
from ..gazetteer.phrases import PhraseMatcher
from ..words import Words, normalise_word, sentence_starts, split_words
from .word_flags import FLAG_OFFSETS, NO_FLAG, spacing, word_shape

Ints = NDArray[np.int64]
_CACHE_SIZE = 12_000  # words. A few articles fill it, so memory stays flat from there on.


@dataclass(frozen=True)
class Pieces:
    """One text's word pieces."""

    words: Words
    ids: Ints  # (pieces,)
    flags: Ints  # (pieces, 3)
    first: Ints  # (words,) each word's first piece, which carries its tag
    sentence_edges: Ints  # (sentences + 1,) in pieces

    @cached_property
    def word_edges(self) -> Ints:
        """(words + 1,) in pieces"""
        return np.append(self.first, len(self.ids))

    @property
    def sentences(self) -> Ints:
        return np.stack([self.sentence_edges[:-1], self.sentence_edges[1:]], axis=1)


@dataclass(frozen=True)
class WindowBatch:
    """Padded windows. `output[core]` are the rows for the pieces `targets`."""

    ids: Ints  # (windows, length)
    flags: Ints  # (windows, length, 3)
    mask: NDArray[np.bool_]
    core: NDArray[np.bool_]
    targets: Ints


def _load_tokenizer(tokenizer_json: str) -> Any:
    settings = {**json.loads(tokenizer_json), "padding": None, "truncation": None}
    tokenizer = Tokenizer.from_str(json.dumps(settings))
    # From 1.0 on, tokenizers encodes only when compiled. transformers still holds it below 1.0.
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


@dataclass
class PieceEncoder:
    """Shared by the trainable model and its export, so that both see the same input."""

    tokenizer_json: str
    cls_id: int
    sep_id: int
    window: int
    gazetteer: bool
    cross_sentence: bool = False
    punctuation: bool = True
    stop_words: bool = True

    def __post_init__(self) -> None:
        self.tokenizer = _load_tokenizer(self.tokenizer_json)
        self._matcher = PhraseMatcher(open_default()) if self.gazetteer else None
        self._encode_word = lru_cache(_CACHE_SIZE)(self._encode_new_word)

    def encode(self, text: str) -> Pieces:
        words = split_words(text)
        if not (self.punctuation and self.stop_words):
            words = words.select([i for i, form in enumerate(words.forms) if self._is_read(form)])
        if not words.forms:
            none = np.zeros(0, np.int64)
            return Pieces(words, none, none.reshape(0, 3), none, np.zeros(1, np.int64))
        ids, shapes, keys = zip(*map(self._encode_word, words.forms), strict=True)
        lengths = np.fromiter(map(len, ids), np.int64)
        edges = np.concatenate([[0], np.cumsum(lengths)])
        matches = self._matcher.match(keys) if self._matcher else [0] * len(keys)
        flags = np.array([shapes, list(map(spacing, words.gaps)), matches]).T + FLAG_OFFSETS
        starts = [0] if self.cross_sentence else sentence_starts(text)
        sentences = edges[np.searchsorted(words.starts, [*starts, len(text)])]
        return Pieces(
            words,
            np.fromiter(chain.from_iterable(ids), np.int64),
            np.repeat(flags, lengths, axis=0),
            edges[:-1],
            sentences[np.diff(sentences, prepend=-1) > 0],
        )

    def _is_read(self, form: str) -> bool:
        if not form[0].isalnum():
            return self.punctuation
        return self.stop_words or form.isupper() or form.lower() not in STOP_WORDS  # keeps "US"

    def _encode_new_word(self, form: str) -> tuple[list[int], int, Any]:
        word = normalise_word(form)
        # RoBERTa's pieces mark a word's start by the space. An invisible character has no pieces,
        # yet needs a row for its tag.
        ids = self.tokenizer.encode(f" {word}", add_special_tokens=False).ids or [self.sep_id]
        return ids, word_shape(word), self._matcher.prepare(word) if self._matcher else None

    def _cut(self, stretches: Ints) -> Iterator[tuple[int, int, int, int]]:
        """Windows, as `start, end, core_start, core_end`. The cores tile the stretches, and what
        a window has beyond its core is context."""
        margin = self.window // 8
        for start, end in stretches.tolist():
            length = end - start
            count = 1 if length <= self.window else -(-length // (self.window - 2 * margin))
            for i in range(count):
                left, right = start + length * i // count, start + length * (i + 1) // count
                yield max(start, left - margin), min(end, right + margin), left, right

    def batches(
        self, ids: Ints, flags: Ints, stretches: Ints, max_pieces: int, min_fill: float = 0.8
    ) -> Iterator[WindowBatch]:
        """Cut the (start, end) stretches into windows, and group those of like length, up to
        `max_pieces` a batch with padding."""
        windows = np.array(list(self._cut(stretches)), np.int64).reshape(-1, 4)
        lengths = windows[:, 1] - windows[:, 0]
        order = np.argsort(-lengths, kind="stable")
        while len(order):
            longest = lengths[order[0]]
            chosen = order[: max(1, max_pieces // (longest + 2))]
            chosen = chosen[lengths[chosen] + 4 >= min_fill * longest]
            order = order[len(chosen) :]
            yield self._pad(ids, flags, windows[chosen], longest + 2)

    def _pad(self, ids: Ints, flags: Ints, windows: Ints, width: int) -> WindowBatch:
        start, end, core_start, core_end = windows.T[:, :, None]
        index = start + np.arange(-1, width - 1)
        inside = (index >= start) & (index < end)
        safe = np.where(inside, index, 0)
        padded = np.where(inside, ids[safe], self.sep_id)
        padded[:, 0] = self.cls_id
        core = (index >= core_start) & (index < core_end)
        padded_flags = np.where(inside[:, :, None], flags[safe], NO_FLAG)
        return WindowBatch(padded, padded_flags, index <= end, core, index[core])


def join_pieces(texts: Sequence[Pieces]) -> tuple[Ints, Ints, Ints, Ints]:
    """The ids, flags, sentences and first pieces of several texts, as if they were one."""
    shifts = np.cumsum([0, *(len(text.ids) for text in texts)])
    return (
        np.concatenate([text.ids for text in texts]),
        np.concatenate([text.flags for text in texts]),
        np.concatenate(
            [text.sentences + shift for text, shift in zip(texts, shifts, strict=False)]
        ),
        np.concatenate([text.first + shift for text, shift in zip(texts, shifts, strict=False)]),
    )
