"""The report: one HTML file with a map, a table and the evidence, which needs no network."""

import gzip
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

from .result import Result

_ASSETS = Path(__file__).with_name("report")
_MARGIN = 300  # characters quoted on each side of a name, at most
# A place shows its first quotes. Once the page has very many, further places get fewer.
_QUOTES, _QUOTES_WHEN_FULL, _FULL = 200, 3, 50_000


@dataclass(eq=False)
class _Entry:
    """A place, or a name that was left unresolved."""

    place: dict[str, Any]
    count: float = 0.0
    suppliers: int = 0  # mentions in a supplier's address; they are not in `count`
    site_documents: int = 0  # those that name it outside such an address
    all_documents: int = 0
    mentions: int = 0
    quotes: list[dict[str, Any]] = field(default_factory=list)


class _Tally:
    def __init__(self) -> None:
        self.entries: dict[tuple, _Entry] = {}
        self.results = 0
        self.unit = "Mentions"
        self._quotes = 0

    def add(self, result: Result) -> None:
        self.results += 1
        if "toponyms" not in result.fields:
            self.unit = "Records" if "place_source" in result.fields else "Posts"
            self._count(result, result.fields, "No place")
            return
        mentions = result.fields["toponyms"]
        found = [(self._count(result, m, m["text"]), m.get("supplier")) for m in mentions]
        sites = {entry for entry, is_supplier in found if not is_supplier}
        for entry in {entry for entry, _ in found}:
            entry.site_documents += entry in sites
            entry.all_documents += 1

    def _count(self, result: Result, answer: dict[str, Any], name: str) -> _Entry:
        place = answer["place"] or {"name": " ".join(name.split()), "kind": "unresolved"}
        entry = self.entries.setdefault(tuple(place.values()), _Entry(place))
        entry.mentions += 1
        if answer.get("supplier"):
            entry.suppliers += 1
        else:
            entry.count += result.weight
        if len(entry.quotes) < (_QUOTES if self._quotes < _FULL else _QUOTES_WHEN_FULL):
            entry.quotes.append(_quote(result, answer))
            self._quotes += 1
        return entry


def write_report(results: Iterable[Result], file: BinaryIO) -> None:
    tally = _Tally()
    for result in results:
        tally.add(result)
    entries = [vars(entry) for entry in tally.entries.values()]
    data = {"unit": tally.unit, "results": tally.results, "entries": entries}

    def fill(slot: re.Match[bytes]) -> bytes:
        if (name := slot[1].decode()) == "data":
            # With no "<" in it, users' text cannot end its script element.
            return json.dumps(data, separators=(",", ":")).replace("<", r"\u003c").encode()
        content = (_ASSETS / name).read_bytes()
        return gzip.decompress(content) if name.endswith(".gz") else content

    file.write(re.sub(rb"\{\{(\S+?)\}\}", fill, (_ASSETS / "page.html").read_bytes()))


def _quote(result: Result, answer: dict[str, Any]) -> dict[str, Any]:
    text, first, last = result.text, 0, len(result.text)
    if "start" in answer:
        start, end, sentence = answer["start"], answer["end"], answer.get("sentence") or ""
        at = text.find(sentence, max(0, end - len(sentence)), start + len(sentence))
        if sentence and at >= 0:
            first, last = at, at + len(sentence)
    else:
        name = result.mark or (answer["place"] or {}).get("name")
        match = name and re.search(re.escape(name), text, re.IGNORECASE)
        start, end = match.span() if match else (0, 0)
    before = "…" * (start - _MARGIN > first) + text[max(first, start - _MARGIN) : start]
    after = text[end : min(last, end + _MARGIN)] + "…" * (end + _MARGIN < last)
    source = result.label or ("" if result.id is None else str(result.id))
    notes = [
        answer.get("section"),
        answer.get("place_source"),
        answer.get("supplier") and "supplier's address",
        answer["place"] and answer.get("place_score") and f"score {answer['place_score']:.2f}",
    ]
    return {
        "text": [before, text[start:end], after],
        "source": source,
        "notes": [note for note in notes if note],
    }
