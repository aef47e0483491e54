"""Examples for `geocode`, whose predicted Docs come with the gold spans, unresolved."""

import random
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from ..annotations import AnnotatedText, Mention
from ..gazetteer.default import open_default
from .convert import read_corpus
from .generated_places import TextGenerator


def with_gold_spans(nlp: Language, gold: AnnotatedText) -> Example:
    bare = tuple(Mention(mention.start, mention.end) for mention in gold.mentions)
    return Example(AnnotatedText(gold.text, bare).to_doc(nlp), gold.to_doc(nlp))


@registry.readers("spacy_geo.geocode_examples.v1")
def make_geocode_reader(
    path: str | None, generated: int = 0, seed: int = 0
) -> Callable[[Language], Iterator[Example]]:
    """A corpus, shuffled together with `generated` new texts each epoch."""
    rng = random.Random(seed)
    generator = cache(lambda: TextGenerator(open_default(), rng))

    @cache
    def load(nlp: Language) -> list[Example]:
        if path is None:
            raise ValueError("No corpus was given. Set --paths.train and --paths.dev.")
        return [with_gold_spans(nlp, gold) for gold in read_corpus(Path(path))]

    def read(nlp: Language) -> Iterator[Example]:
        slots = [*load(nlp), *[None] * generated]
        rng.shuffle(slots)
        for example in slots:
            yield with_gold_spans(nlp, generator().generate()) if example is None else example

    return read
