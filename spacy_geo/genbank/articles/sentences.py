"""Clues from prose: the sentence that names a record, and those that tell of the sampling."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from ...gazetteer.names import GENERIC
from .clues import Clue
from .identifiers import ACCESSION, Hit

Span = tuple[int, int]
_IN_ADDRESS = re.compile(
    rf"(?:\s*(?i:{'|'.join(GENERIC)}|co\.))*(?:\s*[,(]\s*|\s+(?:of|in)\s+(?:the\s+)?|\s+)"
    rf"(?:(?i:{'|'.join(GENERIC)})\s+of\s+)?"
)
_KIND_AFTER = re.compile(rf"\s+(?:{'|'.join(GENERIC)}|Co\.)(?!\w)", re.IGNORECASE)
_ELSEWHERE = re.compile(
    r"relat|similar|identi(?:ty|cal)|homolog|cluster|group(?:ed|s) with|compar|differ|diverg"
    r"|closest|unlike|than\b|whereas|while|sequenced (?:at|by|in)|sent to|shipped|stored"
    r"|provided by|purchased|resembl",
    re.IGNORECASE,
)
_INSTITUTION = re.compile(
    r"(?:universit|institut|laborator|\bcent(?:er|re)s?\b|college|ministry|committee|academy|museum"
    r"|\bInc\b|\bLtd\b|GmbH|\bkit\b|GenBank|NCBI)"
    r"(?:(?!\b(?:from|isolated|collected)\b)[^.;\d]){0,45}\Z",
    re.IGNORECASE,
)
_INSTITUTION_AFTER = re.compile(r"\s+(?:[A-Z]\w+\s+){0,3}(?:Universit|Institut|Cent|Labor|virus)")
_SAMPLING = re.compile(
    r"\b(?:collected|sampled|captured|trapped|caught|recruited|enrolled|(?:isolated|obtained|taken)"
    r"\s+(?:from|in|at|during|between)|(?:study|sampling|survey|surveillance|fieldwork)\s+"
    r"(?:sites?|areas?|took\s+place|was\s+(?:conducted|carried|performed|done)))\b",
    re.IGNORECASE,
)
_PAST_WORK = re.compile(
    r"\bfirst\b|previous|earlier|originally|reported|related"
    r"|et al|\[\d|reference|GenBank|ha(?:s|ve)\s+been",
    re.IGNORECASE,
)
_WIDESPREAD = re.compile(
    r"nationwide|(?:across|throughout|all over) the country|\b(?:provinces|states|countries)\b"
)
_INTRODUCES_NAME = re.compile(r"(?:isolate|strain|sample|specimen)s?\s*\Z", re.IGNORECASE)
_CODE = re.compile(r"(?<![\w/-])(?=[\w/-]*\d)(?=[\w/-]*[A-Za-z])[\w/-]{3,}")
_IN_LIST = re.compile(r"(?:[\s,;:]|and|\(\w{1,7}(?: \w+)?\)|\b[A-Z]\w{0,2}(?=:))*")
# After a place: "Nan (AB000001)", or "A/duck/Nan/1/2013(H5N1), AB000001".
_LABELS = re.compile(r"[^(),;\d]{0,30}[(\[:][^()]*|/\S*\s*(?:\(\w+\))?[\s,(\[]*(?:\w+:\s*)?")
_LEADS_TO = re.compile(r"[\s,(]*|[^;]*\b(?:from|in|at|near)\b[^;]*")
_ITEM_END = re.compile(r"[,;]\s")
_LONGEST_WHOLE = 600
_FARTHEST = 200  # characters between a record's name and its place


class Sentence(NamedTuple):
    """`toponyms` are the spans of its place names."""

    text: str
    toponyms: Sequence[Span]

    def sites(self) -> list[Span]:
        """Addresses such as "Hat Yai district, Songkhla", but not those of institutions."""
        sites: list[Span] = []
        for start, end in self.toponyms:
            end = kind.end() if (kind := _KIND_AFTER.match(self.text, end)) else end
            if sites and _IN_ADDRESS.fullmatch(self.text, sites[-1][1], start):
                start = sites.pop()[0]
            sites.append((start, end))
        return [
            (start, end)
            for start, end in sites
            if not _INSTITUTION.search(self.text, max(0, start - 70), start)
            and not _INSTITUTION_AFTER.match(self.text, end)
        ]

    def cut(self, start: int, end: int) -> "Sentence":
        own = self.toponyms[
            bisect_left(self.toponyms, (start,)) : bisect_left(self.toponyms, (end,))
        ]
        return Sentence(self.text[start:end], [(a - start, b - start) for a, b in own if b <= end])

    def around(self, start: int, end: int) -> tuple[int, "Sentence"]:
        """Of a long list, the items near a name, and the offset at which they start."""
        left, right = start - _FARTHEST - 50, end + _FARTHEST + 50
        if len(self.text) <= _LONGEST_WHOLE:
            return 0, self
        first = _ITEM_END.search(self.text, left, start) if left > 0 else None
        left = first.end() if first else max(0, left)
        ends = [match.start() for match in _ITEM_END.finditer(self.text, end, right)]
        return left, self.cut(left, ends[-1] if ends and right < len(self.text) else right)

    def site_names(self) -> list[str]:
        return [self.text[start:end] for start, end in self.sites()]

    def quote(self) -> str:
        return " ".join(self.text.split())


def tells_of_sampling(text: str) -> bool:
    return _SAMPLING.search(text) is not None and _PAST_WORK.search(text) is None


def site_clue(sentences: Sequence[Sentence]) -> Clue | None:
    """From the sentences that tell of the sampling, unless one says that it went on all over."""
    if any(_WIDESPREAD.search(s.text) and len(s.toponyms) < 2 for s in sentences):
        return None
    placed = [sentence for sentence in sentences if sentence.sites()]
    names = tuple(dict.fromkeys(name for sentence in placed for name in sentence.site_names()))
    quote = " […] ".join(sentence.quote() for sentence in placed[:2])
    return Clue("article_site", quote, 0.45, sites=names) if names else None


def sentence_clue(sentence: Sentence, hit: Hit, hits: Sequence[Hit]) -> Clue | None:
    """`hit` is one of the sentence's `hits`, with offsets in it."""
    text = sentence.text
    if hit.is_weak and not _INTRODUCES_NAME.search(text, 0, hit.start):
        return None
    sites = [site for site in sentence.sites() if not hit.start <= site[0] < hit.end]
    codes = _code_spans(text, hit, hits) or [(hit.start, hit.end)]
    if "respectively" in text and (paired := _pair_in_order(sentence, hit, codes)):
        own = [paired]
    else:
        own = _choose_sites(text, hit, codes, sites)
    own = [site for site in own if _is_linked(text, hit, site)]
    if not own:
        return None
    names = tuple(text[start:end] for start, end in own)
    return Clue("article_sentence", sentence.quote(), 0.8, sites=names)


def _code_spans(text: str, hit: Hit, hits: Sequence[Hit]) -> list[Span]:
    """Codes of the hit's sort, also those of records that the user does not have."""
    if hit.is_accession:
        return [match.span() for match in ACCESSION.finditer(text)]
    spans = [(other.start, other.end) for other in hits if not other.is_accession]
    for code in _CODE.finditer(text):
        is_new = not any(start < code.end() and code.start() < end for start, end in spans)
        if is_new and code[0][:2] == text[hit.start : hit.start + 2]:
            spans.append(code.span())
    return sorted(spans)


def _pair_in_order(sentence: Sentence, hit: Hit, codes: Sequence[Span]) -> Span | None:
    """As in "X and Y came from A and B, respectively"."""
    at = sum(end <= hit.start for _, end in codes)
    for sites in (sentence.sites(), sentence.toponyms):
        if len(sites) == len(codes) > 1:
            return sites[at]
    return None


def _choose_sites(text: str, hit: Hit, codes: Sequence[Span], sites: Sequence[Span]) -> list[Span]:
    """In a sentence about several samples, the place that its wording ties to this one."""
    groups = [codes[0]]
    for start, end in codes[1:]:
        if _IN_LIST.fullmatch(text, groups[-1][1], start):
            start = groups.pop()[0]
        groups.append((start, end))
    if len(groups) == 1 or not sites:
        return list(sites)
    at = min(sum(end <= hit.start for _, end in groups), len(groups) - 1)
    edges = [0, *(edge for group in groups for edge in group), len(text)]
    left, start, end, right = edges[2 * at : 2 * at + 4]
    before, after = _between(sites, left, start), _between(sites, end, right)
    if before and _LABELS.fullmatch(text, before[-1][1], start):
        return before[-1:]
    if sites[-1][0] >= codes[-1][1] or sites[0][0] >= codes[0][1]:  # places follow their codes
        return after if after and _LEADS_TO.fullmatch(text, end, after[0][0]) else []
    return before if before and ";" not in text[before[-1][1] : start] else []


def _between(sites: Sequence[Span], start: int, end: int) -> list[Span]:
    return [site for site in sites if start <= site[0] and site[1] <= end]


def _is_linked(text: str, hit: Hit, site: Span) -> bool:
    gap = text[site[1] : hit.start] if site[0] < hit.start else text[hit.end : site[0]]
    return len(ACCESSION.sub("", gap)) <= _FARTHEST and not _ELSEWHERE.search(gap)
