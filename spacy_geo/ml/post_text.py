"""A post as the words and characters that the geolocator reads."""

import html
import unicodedata
from collections import Counter
from collections.abc import Iterable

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
_MAX_COUNTED = 2_000_000


def clean_post(text: str) -> str:
    """Lower case, with placeholders for what is private, as in the training posts."""
    text = unicodedata.normalize("NFC", html.unescape(text))
    text = _PRIVATE.sub(lambda match: _PLACEHOLDERS[match.lastgroup or ""], text)
    return " ".join(text.lower().split())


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
