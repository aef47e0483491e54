"""Training sentences for `toponym`, drawn afresh each epoch from whole annotated documents."""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise
from pathlib import Path

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from ..annotations import AnnotatedText
from ..words import sentence_starts, split_words
from .augment import add_decoys, swap_names, vary_case
from .convert import read_corpus

_MAX_WORDS = 64


@registry.readers("spacy_geo.sentences.v1")
def make_sentence_reader(
    path: str | None,
    negative_rate: float = 0.3,
    swap_rate: float = 0.0,
    decoy_rate: float = 0.0,
    case_rate: float = 0.0,
    seed: int = 0,
) -> Callable[[Language], Iterator[Example]]:
    """Each epoch has every sentence with a toponym, and `negative_rate` of the others.

    A sentence with no capital after its first letter teaches little, and is drawn a fifth as
    often. `swap_rate` of the sentences get other names from the gazetteer, `decoy_rate` get
    made-up names that are no places, and `case_rate` lose their case. Set `max_epochs = -1`, or
    spaCy keeps the first epoch's draw.
    """
    rng = random.Random(seed)

    @cache
    def load() -> list[AnnotatedText]:
        if path is None:
            raise ValueError("No corpus was given. Set --paths.train to a .spacy file or folder.")
        return [sentence for text in read_corpus(Path(path)) for sentence in split_sentences(text)]

    def rate(sentence: AnnotatedText) -> float:
        if sentence.mentions:
            return 1.0
        return negative_rate / 5 if sentence.text[1:].islower() else negative_rate

    def read(nlp: Language) -> Iterator[Example]:
        drawn = [sentence for sentence in load() if rng.random() < rate(sentence)]
        if not drawn:
            raise ValueError(f"{path} has no toponyms to train on")
        rng.shuffle(drawn)
        for sentence in drawn:
            if rng.random() < swap_rate:
                sentence = swap_names(sentence, rng)
            if decoy_rate and rng.random() < decoy_rate:
                sentence = add_decoys(sentence, rng)
            if rng.random() < case_rate:
                sentence = vary_case(sentence, rng)
            yield Example(nlp.make_doc(sentence.text), sentence.to_doc(nlp))

    return read


def split_sentences(gold: AnnotatedText) -> Iterator[AnnotatedText]:
    """Cut at sentence ends and inside long tables, never inside a name. Skip unannotated ones."""
    words = split_words(gold.text)
    edges = words.starts.searchsorted([*sentence_starts(gold.text), len(gold.text)]).tolist()
    cuts = {len(words.forms)}
    for first, last in pairwise(edges):
        count = -(-(last - first) // _MAX_WORDS)
        cuts.update(first + (last - first) * i // count for i in range(count))
    for mention in gold.mentions:
        first, last = words.starts.searchsorted([mention.start + 1, mention.end]).tolist()
        cuts.difference_update(range(first, last))
    for first, last in pairwise(sorted(cuts)):
        start, end = int(words.starts[first]), int(words.ends[last - 1])
        if not any(left <= start and end <= right for left, right in gold.unannotated):
            yield _excerpt(gold, start, end)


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
