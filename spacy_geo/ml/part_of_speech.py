"""The paper's part-of-speech one-hot, from the Penn Treebank tags that a tagger left on a Doc."""

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

_TAGS = """CC CD DT EX FW IN JJ JJR JJS LS MD NN NNP NNPS NNS PDT POS PRP PRP$ RB RBR RBS RP SYM TO
UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB , . : $ `` '' -LRB- -RRB- HYPH"""
_COLUMNS = {tag: i for i, tag in enumerate(_TAGS.split(), start=1)}  # 0 is for any other tag
N_PARTS = len(_COLUMNS) + 1


def parts_of_speech(doc: Doc, starts: NDArray[np.int64]) -> NDArray[np.float32]:
    """A one-hot for the token at each character offset."""
    if len(doc) and not doc.has_annotation("TAG"):
        raise ValueError(
            "part_of_speech = true needs a tagger before toponym. For training, also list it in "
            "training.annotating_components."
        )
    columns = np.array([_COLUMNS.get(token.tag_, 0) for token in doc], np.int64)
    tokens = np.searchsorted([token.idx for token in doc], starts, "right") - 1
    return np.eye(N_PARTS, dtype="f")[columns[tokens]]
