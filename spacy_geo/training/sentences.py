"""Training sentences for `toponym`, drawn afresh each epoch from whole annotated documents."""

import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from ..annotations import AnnotatedText
from ..words import sentence_starts, split_words
from .augment import add_decoys, swap_names, trim_edges, vary_case, wrap_lines
from .convert import read_corpus
from .generated_text import generate_text
from .name_pools import name_pools
from .toponym_scorer import is_unannotated

_MAX_WORDS = 64
_MARGIN = 4, 10  # words
_CAPITALISED = re.compile(r"\b[A-Z]\w{2,}")


@registry.readers("spacy_geo.sentences.v1")
@dataclass
class SentenceReader:
    """Each epoch has every sentence of `path` with a toponym, and `negative_rate` of the others.

    One that has no capitalised name of the gazetteer teaches little, and is drawn a fifth as
    often. `others` are further corpora, each with a `path` and the `rate` at which it is drawn;
    their spans are trimmed to SemEval's rules, and they may have their own `negative_rate`.
    `generated_rate` adds made-up text, as a share of it all.

    `swap_rate` of the sentences get other names from the gazetteer, `decoy_rate` get made-up
    names that are no places, `wrap_rate` get a PDF's line ends, and `case_rate` lose their case.
    `crop_rate` are cut to the words around a name, as an export's first stage passes them on.
    Set `max_epochs = -1`, or spaCy keeps the first epoch's draw.
    """

    path: str | None
    negative_rate: float = 0.3
    swap_rate: float = 0.0
    decoy_rate: float = 0.0
    case_rate: float = 0.0
    seed: int = 0
    wrap_rate: float = 0.0
    generated_rate: float = 0.0
    others: dict[str, dict[str, Any]] | None = None
    crop_rate: float = 0.0

    def __post_init__(self) -> None:
        self._rng = random.Random(self.seed)

    def __call__(self, nlp: Language) -> Iterator[Example]:
        for gold in self.draw(self._rng):
            yield Example(nlp.make_doc(gold.text), gold.to_doc(nlp))

    @cached_property
    def pool(self) -> list[tuple[AnnotatedText, float]]:
        """Each sentence, and its chance of being in an epoch."""
        if self.path is None:
            raise ValueError("No corpus was given. Set --paths.train to a .spacy file or folder.")
        texts = read_corpus(Path(self.path))
        if not any(text.mentions for text in texts):
            raise ValueError(f"{self.path} has no toponyms to train on")
        pool = _rate_sentences(texts, 1.0, self.negative_rate)
        for other in (self.others or {}).values():
            trimmed = map(trim_edges, read_corpus(Path(other["path"])))
            negative_rate = other.get("negative_rate", self.negative_rate)
            pool += _rate_sentences(trimmed, other["rate"], negative_rate)
        return pool

    def draw(self, rng: random.Random) -> Iterator[AnnotatedText]:
        """One epoch."""
        drawn = [gold for gold, chance in self.pool if rng.random() < chance]
        rng.shuffle(drawn)
        for gold in drawn:
            if self.crop_rate and rng.random() < self.crop_rate:
                gold = crop(gold, rng)
            yield self._vary(gold, rng, (swap_names, self.swap_rate), (add_decoys, self.decoy_rate))
            if rng.random() < self.generated_rate:
                yield self._vary(generate_text(rng), rng)

    def _vary(self, gold: AnnotatedText, rng: random.Random, *renaming: Any) -> AnnotatedText:
        for change, rate in (*renaming, (wrap_lines, self.wrap_rate), (vary_case, self.case_rate)):
            if rng.random() < rate:
                gold = change(gold, rng)
        return gold


def _rate_sentences(
    texts: Iterable[AnnotatedText], rate: float, negative_rate: float
) -> list[tuple[AnnotatedText, float]]:
    def interest(gold: AnnotatedText) -> float:
        if gold.mentions:
            return 1.0
        return negative_rate if _has_name(gold.text) else negative_rate / 5

    return [(part, rate * interest(part)) for text in texts for part in split_sentences(text)]


def _has_name(text: str) -> bool:
    return not _first_words().isdisjoint(_CAPITALISED.findall(text, 1))


@cache
def _first_words() -> frozenset[str]:
    pools = [names for kind, names in name_pools().items() if kind not in ("village", "surname")]
    return frozenset(_CAPITALISED.findall(" ".join(n.split()[0] for p in pools for n in p)))


def split_sentences(gold: AnnotatedText) -> Iterator[AnnotatedText]:
    """Cut at sentence ends and inside long tables, but never inside a name. Skip what is wholly
    unannotated."""
    words = split_words(gold.text)
    starts = sentence_starts(gold.text)
    cuts = {len(words.forms)}
    for first, last in pairwise(words.starts.searchsorted([*starts, len(gold.text)]).tolist()):
        count = -(-(last - first) // _MAX_WORDS)
        cuts.update(first + (last - first) * i // count for i in range(count))
    for mention in gold.mentions:
        first, last = words.starts.searchsorted([mention.start + 1, mention.end]).tolist()
        cuts.difference_update(range(first, last))
    for first, last in pairwise(sorted(cuts)):
        start, end = int(words.starts[first]), int(words.ends[last - 1])
        if not is_unannotated((start, end), gold):
            yield _excerpt(gold, start, end)


def crop(gold: AnnotatedText, rng: random.Random) -> AnnotatedText:
    """Keep the toponyms or, where there is none, one capitalised word, with a few words around."""
    if not (kept := gold.offsets or _draw_capitalised(gold.text, rng)):
        return gold
    words = split_words(gold.text)
    first = int(words.ends.searchsorted(min(start for start, _ in kept), "right"))
    last = int(words.starts.searchsorted(max(end for _, end in kept)))
    first, last = max(0, first - rng.randint(*_MARGIN)), last + rng.randint(*_MARGIN)
    return _excerpt(gold, int(words.starts[first]), int(words.ends[:last][-1]))


def _draw_capitalised(text: str, rng: random.Random) -> list[tuple[int, int]]:
    found = [match.span() for match in _CAPITALISED.finditer(text, 1)]
    return rng.sample(found, min(1, len(found)))


def _excerpt(gold: AnnotatedText, start: int, end: int) -> AnnotatedText:
    mentions = tuple(
        replace(mention, start=mention.start - start, end=mention.end - start)
        for mention in gold.mentions
        if start <= mention.start and mention.end <= end
    )
    zones = tuple(
        (max(left, start) - start, min(right, end) - start)
        for left, right in gold.unannotated
        if left < end and start < right
    )
    return AnnotatedText(gold.text[start:end], mentions, zones)
