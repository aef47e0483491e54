"""Words and sentences as the toponym model sees them, with offsets into the user's text.

Text is never rewritten as a whole. Each word is normalised by itself and keeps its offsets, so
there is nothing to map back.
"""

import unicodedata
from dataclasses import dataclass

import numpy as np
import regex
from numpy.typing import NDArray

# A word is a run of letters, marks and digits, or any other single character. It runs on over a
# line-end hyphen ("Mozam-\nbique") and stops before a citation number ("Republic40").
WORD = regex.compile(
    r"""(
        [\p{L}\p{N}]\p{N}*+
        (?: [\p{L}\p{M}]++
          | (?<!\p{Ll}{3})\p{N}++
          | (?<=[\p{L}\p{M}])(?:[-\u2010\xad][ ]?\r?\n[ \t]*+(?=\p{Ll})|\xad(?=\p{L}))
        )*+
      | \S
    )""",
    regex.VERBOSE,
)
_BREAK = regex.compile(r"[-\u2010\xad]\s*")
_SURROGATE = regex.compile(r"[\ud800-\udfff]")
_SENTENCE_END = regex.compile(
    r"""
      (?<!\b\p{L}|\b\p{Lu}\p{Ll}{1,2})  # not after "W.", "St." or "Fig."
      [.!?]["'”’)\]]?\s++(?=["'“‘(\[]?\p{Lu})
    | \n[^\S\n]*+\n\s*+
    """,
    regex.VERBOSE,
)


@dataclass(frozen=True)
class Words:
    """The words of a text as written, their offsets, and the white space before each."""

    forms: list[str]
    gaps: list[str]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]

    def select(self, indices: list[int]) -> "Words":
        forms, gaps = ([items[i] for i in indices] for items in (self.forms, self.gaps))
        return Words(forms, gaps, self.starts[indices], self.ends[indices])


def split_words(text: str) -> Words:
    parts = WORD.split(text)  # gap, word, gap, ..., word, gap
    edges = np.cumsum(np.fromiter(map(len, parts), np.int64, len(parts)))
    return Words(parts[1::2], parts[:-1:2], edges[:-1:2], edges[1::2])


def sentence_starts(text: str) -> list[int]:
    """The offset at which each sentence starts. When in doubt, two sentences stay together."""
    return [0, *(match.end() for match in _SENTENCE_END.finditer(text))]


def normalise_word(form: str) -> str:
    """Undo what a PDF does to a word: line-end hyphens, ligatures and decomposed accents."""
    return unicodedata.normalize("NFKC", _BREAK.sub("", form) if len(form) > 1 else form)


def replace_surrogates(text: str) -> str:
    """Put U+FFFD for each half of a broken emoji, which a Doc cannot hold. Offsets stay."""
    return _SURROGATE.sub("\ufffd", text)
