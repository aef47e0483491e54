"""A post as the words and characters that the geolocator reads."""

import html
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import regex

_PRIVATE = regex.compile(
    r"""(?P<link>(?:https?://|\bwww\.)\S+)
      | (?P<email>(?<![\w.+-])[\w.+-]++@[\w-]++\.[\w.-]++)
      | (?P<handle>@\w+)
      | (?P<phone>(?<!\w)\+?(?:\d[ ().-]{0,2}){9,14}\d(?!\w))""",
    regex.VERBOSE | regex.ASCII,
)
_PLACEHOLDERS = {
    "link": "http://t.co/x",
    "email": "user@example.org",
    "handle": "@user",
    "phone": "000-000-0000",
}
# Scripts without spaces are read a character at a time.
_WORD = regex.compile(r"@user|http://t\.co/x|[\p{Han}\p{Hiragana}]|[\w--\p{Han}]+|\S", regex.V1)
PLACEHOLDER_WORDS = (_PLACEHOLDERS["link"], _PLACEHOLDERS["handle"])
_MAX_COUNTED = 2_000_000


class Passage(NamedTuple):
    """What a geolocator's model reads: one post, or one profile location."""

    text: str
    is_profile: bool = False
    source: int = 0  # in training, which of the sources with a geography of their own it is from
    counted_in: int = -1  # in training, the city for which the lexicon has counted it
    clue_weight: float = 1.0  # of the lexicon's matches, beside the rest of the model


def mask_private(text: str) -> str:
    """Put placeholders for what is private, as in the training posts."""
    text = unicodedata.normalize("NFC", html.unescape(text))
    return _PRIVATE.sub(lambda match: _PLACEHOLDERS[match.lastgroup or ""], text)


def clean_post(text: str) -> str:
    return " ".join(mask_private(text).lower().split())


def split_post(cleaned: str) -> list[str]:
    return _WORD.findall(cleaned)


def count_vocabulary(texts: Iterable[str], min_count: int) -> tuple[list[str], list[str]]:
    """The words and the characters that occur `min_count` times or more, commonest first."""
    words: Counter[str] = Counter()
    chars: Counter[str] = Counter()
    for text in map(clean_post, texts):
        words.update(split_post(text))
        chars.update(text)
        if len(words) > _MAX_COUNTED:  # forget the rarest, so that any corpus fits in memory
            words = Counter(dict(words.most_common(_MAX_COUNTED // 2)))
    return (
        [word for word, count in words.most_common() if count >= min_count],
        [char for char, count in chars.most_common() if count >= min_count],
    )
