"""Where a text names records: by accession, in a range of accessions, or by strain or isolate."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from ..samples import Sample

_ONE = (
    r"([A-Z]{1,6}|[A-Z]{2,3}[_ ](?=\d{6})|[A-Z]{2}_[A-Z]{2,4})(\d{5,12})(?!\d)(?:\.\d{1,2}(?!\d))?"
)
_DASH = r"[-\xad‐‑‒–—−~]"
ACCESSION = re.compile(
    rf"(?<![A-Z\d]){_ONE}"
    rf"(?:\s*(?:{_DASH}+|to|through|thru)\s*(?:\1(\d{{5,12}})|(\d{{5,12}}))(?!\d)(?:\.\d(?!\d))?"
    rf"|{_DASH}(\d{{1,4}})(?![\w/]))?"
)
# A name may have run into the next cell: "215NPncsNakhon Pathom".
_TOKEN = re.compile(r"\d+|[^\W\d_]+?(?:(?<=[a-z])(?=[A-Z][a-z]{2})|(?![^\W\d_]))")
_GAP = re.compile(rf"\s*(?:{_DASH}|[_/.|#:()\[\]]){{0,2}}\s*")
_GOES_ON = re.compile(rf"(?:{_DASH}|[_/])?[^\W_]|\.\d")
_NEXT_CELL = re.compile(r"[A-Z][a-z]{2}")
_SUBTYPE = re.compile(r"\s*\([^()]*\)\s*\Z")


class Hit(NamedTuple):
    """`samples` are positions in the input. A weak name, such as "12", could be anything."""

    start: int
    end: int
    samples: tuple[int, ...]
    is_accession: bool = True
    is_weak: bool = False


def _series(prefix: str, digits: str) -> tuple[str, int]:
    return re.sub("[_ ]", "", prefix), len(digits)


class Accessions:
    def __init__(self, samples: Iterable[Sample]) -> None:
        self._series: dict[tuple[str, int], list[tuple[int, int]]] = defaultdict(list)
        for i, sample in enumerate(samples):
            for accession in sample.accessions:
                if match := re.fullmatch(_ONE, accession.upper()):
                    self._series[_series(match[1], match[2])].append((int(match[2]), i))
        for numbers in self._series.values():
            numbers.sort()

    def find(self, text: str) -> Iterator[Hit]:
        for match in ACCESSION.finditer(text):
            prefix, first = match[1], match[2]
            end = match[3] or match[4] or match[5] or first  # "AB123456-60" gives its last digits
            last = max(int(first), int(first[: -len(end)] + end) if len(end) <= len(first) else 0)
            numbers = self._series.get(_series(prefix, first), [])
            low, high = bisect_left(numbers, (int(first),)), bisect_right(numbers, (last + 1,))
            if samples := tuple(i for _, i in numbers[low:high]):
                yield Hit(match.start(), match.end(), samples)


def _extend(key: str, token: str, gap: str) -> str:
    """Case and separators do not count, but "1-12" is neither "11-2" nor "1 12"."""
    if key[-1:].isdigit() and token.isdigit():
        key += "-" if gap.strip() else " "
    return key + token.casefold()


def _keys(name: str) -> list[str]:
    """The key of each beginning of the name. The last is its own."""
    keys, end = [""], 0
    for token in _TOKEN.finditer(name):
        keys.append(_extend(keys[-1], token[0], name[end : token.start()]))
        end = token.end()
    return keys[1:]


class Names:
    """The strain and isolate names of one article's records, which may mean others elsewhere."""

    def __init__(self, samples: Mapping[int, Sample]) -> None:
        self._beginnings: set[str] = set()
        self._whole: dict[str, list[int]] = defaultdict(list)
        fields: dict[str, dict[int, str]] = defaultdict(dict)
        for i, sample in samples.items():
            for name in {_SUBTYPE.sub("", name) for name in sample.names}:
                self._whole[self._add(name)].append(i)
                for field in name.split("/")[1:]:
                    if re.search(r"\d", field) and re.search(r"[A-Za-z]", field):
                        fields[self._add(field)][i] = name
        # An article may shorten "CHIKV/human/USA/CK28/2014" to "CK28".
        self._short = {key: list(own) for key, own in fields.items() if len(set(own.values())) == 1}

    def _add(self, name: str) -> str:
        keys = _keys(name)
        self._beginnings.update(keys)
        return keys[-1] if keys else ""

    def find(self, text: str) -> Iterator[Hit]:
        tokens, done = list(_TOKEN.finditer(text)), 0
        for i, token in enumerate(tokens):
            if token.start() < done or token[0].casefold() not in self._beginnings:
                continue
            is_inside = _GOES_ON.match(text[max(0, token.start() - 2) : token.start()][::-1])
            if not is_inside and (hit := self._longest(text, tokens, i)):
                done = hit.end
                yield hit

    def _longest(self, text: str, tokens: list[re.Match], first: int) -> Hit | None:
        key, end, hit = "", tokens[first].start(), None
        for token in (tokens[i] for i in range(first, len(tokens))):
            gap = text[end : token.start()]
            key, end = _extend(key, token[0], gap), token.end()
            if key not in self._beginnings or not _GAP.fullmatch(gap):
                break
            samples = self._whole.get(key) or self._short.get(key)
            if samples and (not _GOES_ON.match(text, end) or _NEXT_CELL.match(text, end)):
                is_weak = key not in self._whole or _is_weak(key)
                hit = Hit(tokens[first].start(), end, tuple(samples), False, is_weak)
        return hit


def _is_weak(key: str) -> bool:
    has_letter = any(map(str.isalpha, key))
    return not any(map(str.isdigit, key)) or len(key) < (3 if has_letter else 5)
