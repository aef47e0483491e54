"""The paper's head on any `tok2vec` layer, such as a listener to a shared transformer."""

from collections.abc import Callable
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Linear, Model, zero_init
from thinc.types import Floats2d

from .tags import N_TAGS, WordTags
from .word_flags import ORTHOGRAPHY, word_shape


@registry.architectures("spacy_geo.TokenTagger.v1")
def build_token_tagger(
    tok2vec: Model[list[Doc], list[Floats2d]],
) -> Model[list[Doc], list[WordTags]]:
    """Tag spaCy's tokens as they are: without normalising, and with no export to ONNX."""
    head = Linear(N_TAGS, init_W=zero_init)
    refs: dict[str, Any] = {"tok2vec": tok2vec, "head": head}
    return Model("token_tagger", forward, init=init, layers=[tok2vec, head], refs=refs)


def init(model: Model, X: list[Doc] | None = None, Y: Any = None) -> None:
    tok2vec, head = model.layers
    tok2vec.initialize(X=X)
    # A transformer listener is chained to a pooling layer, and only the listener knows the width.
    width = next(node.get_dim("nO") for node in tok2vec.walk() if node.has_dim("nO"))
    head.set_dim("nI", width + ORTHOGRAPHY.shape[1])
    head.initialize()


def forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[WordTags], Callable]:
    ops: Any = model.ops
    tok2vec, head = model.layers
    width = head.get_dim("nI") - ORTHOGRAPHY.shape[1]
    vectors, backprop_tok2vec = tok2vec(docs, is_train)
    one_hot = ops.asarray(ORTHOGRAPHY[[word_shape(token.text) for doc in docs for token in doc]])
    flat = ops.xp.concatenate([array.reshape(-1, width) for array in vectors])
    logits, backprop_head = head(ops.xp.concatenate([flat, one_hot], axis=1), is_train)
    cuts = np.cumsum([len(doc) for doc in docs])[:-1].tolist()

    def backprop(d_words: list[Any]) -> list[Doc]:
        d_flat = backprop_head(ops.xp.concatenate(d_words))[:, :width]
        return backprop_tok2vec(ops.xp.split(ops.as_contig(d_flat), cuts))

    tags = []
    for doc, doc_logits in zip(docs, ops.xp.split(logits, cuts), strict=True):
        starts, lengths = doc.to_array(["IDX", "LENGTH"]).astype(np.int64).reshape(-1, 2).T
        tags.append(WordTags(starts, starts + lengths, doc_logits, [token.text for token in doc]))
    return tags, backprop
