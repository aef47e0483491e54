"""A tokenizer fine enough for any toponym to fall on token edges, as in `US(Herring`."""

from collections.abc import Callable

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer, registry
from spacy.vocab import Vocab

from .words import WORD


class WordTokenizer(DummyTokenizer):
    """One token for each word of `spacy_geo.words`, and white space as spaCy keeps it."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        parts = WORD.split(text)
        tokens = [parts[0]] if parts[0] else []
        spaces = [False] * len(tokens)
        for word, gap in zip(parts[1::2], parts[2::2], strict=True):
            space = gap.startswith(" ")
            tokens.append(word)
            spaces.append(space)
            if len(gap) > space:
                tokens.append(gap[space:])
                spaces.append(False)
        return Doc(self.vocab, words=tokens, spaces=spaces)


def doc_text(doc: Doc) -> str:
    """`doc.text`, without the Token that spaCy makes for each word of a long document."""
    if len(doc) < 200:
        return doc.text
    orths, spaces = doc.to_array(["ORTH", "SPACY"]).T
    distinct, rows = np.unique(orths, return_inverse=True)
    forms = [doc.vocab.strings[orth] for orth in distinct.tolist()]
    table = np.array([forms, [f"{form} " for form in forms]], object)
    return "".join(table[spaces, rows].tolist())


@registry.tokenizers("spacy_geo.word_tokenizer.v1")
def make_word_tokenizer() -> Callable[[Language], WordTokenizer]:
    return lambda nlp: WordTokenizer(nlp.vocab)
