"""TIMBERT (Davari, Kosseim and Bui, 2020): BERT, an orthographic one-hot and one linear layer."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Linear, Model, zero_init

from .pieces import PieceEncoder, WindowBatch, join_pieces
from .tags import N_TAGS, WordTags
from .word_flags import N_FLAGS, ORTHOGRAPHY

_BATCH_PIECES = 2048


@registry.architectures("spacy_geo.Timbert.v1")
def build_timbert(
    name: str,
    transformer_config: dict[str, Any],
    window: int = 96,
    orthography: bool = True,
    input_flags: bool = True,
    gazetteer: bool = True,
    train_pieces: bool = False,
    mixed_precision: bool = False,
) -> Model[list[Doc], list[WordTags]]:
    """The trainable toponym model, on the backbone `name` from the hub or a folder.

    `orthography` joins the paper's one-hot to the backbone's output. `input_flags` adds learned
    vectors for case and spacing to its input and, with `gazetteer`, for gazetteer matches.
    `window` is in word pieces. `train_pieces` also trains their embeddings.
    """
    try:
        from .backbone import make_backbone
    except ImportError as error:
        raise ImportError(
            "spacy_geo.Timbert.v1 needs torch and spacy-transformers. In a clone of spacy-geo, "
            'run: pip install ".[train]"'
        ) from error
    backbone = make_backbone(train_pieces=train_pieces, mixed_precision=mixed_precision)
    head = Linear(N_TAGS, init_W=zero_init)
    return Model(
        "timbert",
        forward,
        init=init,
        layers=[backbone, head],
        refs={"backbone": backbone, "head": head},
        params={"flags": None},
        attrs={
            "name": name,
            "transformer_config": transformer_config,
            "window": window,
            "orthography": orthography,
            "input_flags": input_flags,
            "gazetteer": gazetteer and input_flags,
        },
    )


def init(model: Model, X: Any = None, Y: Any = None) -> None:
    from .backbone import hugging_face_objects, load_pretrained

    backbone, head = model.layers
    load_pretrained(backbone, model.attrs["name"], model.attrs["transformer_config"])
    config = hugging_face_objects(backbone).transformer.config
    if model.attrs["window"] + 2 > config.max_position_embeddings:
        raise ValueError(
            f"window = {model.attrs['window']} is too long for {model.attrs['name']}, which takes "
            f"{config.max_position_embeddings - 2} word pieces."
        )
    model.set_param("flags", model.ops.alloc2f(N_FLAGS, config.hidden_size))
    head.set_dim("nI", config.hidden_size + (3 if model.attrs["orthography"] else 0))
    head.initialize()


def encoder_settings(model: Model) -> dict[str, Any]:
    """The arguments of the model's PieceEncoder."""
    return _settings(_tokenizer(model), model.attrs["window"], model.attrs["gazetteer"])


def _tokenizer(model: Model) -> Any:
    from .backbone import hugging_face_objects

    tokenizer = hugging_face_objects(model.get_ref("backbone")).tokenizer
    if tokenizer is None:
        raise ValueError("The toponym model has no weights yet. Call nlp.initialize() first.")
    return tokenizer


def _settings(tokenizer: Any, window: int, gazetteer: bool) -> dict[str, Any]:
    return {
        "tokenizer_json": tokenizer.backend_tokenizer.to_str(),
        "cls_id": tokenizer.cls_token_id,
        "sep_id": tokenizer.sep_token_id,
        "window": window,
        "gazetteer": gazetteer,
    }


@lru_cache(maxsize=2)
def _encoder(tokenizer: Any, window: int, gazetteer: bool) -> PieceEncoder:
    return PieceEncoder(**_settings(tokenizer, window, gazetteer))


def forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[WordTags], Callable]:
    ops: Any = model.ops
    encoder = _encoder(_tokenizer(model), model.attrs["window"], model.attrs["gazetteer"])
    texts = [encoder.encode(doc.text) for doc in docs]
    ids, flags, windows, first = join_pieces(texts)
    logits = ops.alloc2f(len(ids), N_TAGS)
    callbacks = []
    for batch in encoder.batches(ids, flags, windows, _BATCH_PIECES):
        logits[batch.targets], backprop_batch = _forward_batch(model, batch, is_train)
        if is_train:
            callbacks.append((batch.targets, backprop_batch))

    def backprop(d_words: list[Any]) -> list[Doc]:
        d_logits = ops.alloc2f(*logits.shape)
        d_logits[first] = ops.xp.concatenate(d_words)
        for targets, callback in callbacks:
            callback(d_logits[targets])
        return docs

    by_doc = ops.xp.split(logits[first], np.cumsum([len(t.first) for t in texts])[:-1].tolist())
    tags = [WordTags(t.words.starts, t.words.ends, y) for t, y in zip(texts, by_doc, strict=True)]
    return tags, backprop


def _forward_batch(model: Model, batch: WindowBatch, is_train: bool) -> tuple[Any, Callable]:
    ops: Any = model.ops
    backbone, head = model.layers
    core = ops.asarray(batch.core)
    counts = ops.asarray(np.eye(N_FLAGS, dtype="f")[batch.flags].sum(axis=2))
    inputs = ops.asarray(batch.ids), ops.asarray(batch.mask), counts @ model.get_param("flags")
    hidden, backprop_backbone = backbone(inputs, is_train)  # (windows, length, width)
    features = hidden[core]
    if model.attrs["orthography"]:
        one_hot = ops.asarray(ORTHOGRAPHY[batch.flags[batch.core][:, 0]])
        features = ops.xp.concatenate([features, one_hot], axis=1)
    logits, backprop_head = head(features, is_train)

    def backprop(d_logits: Any) -> None:
        d_hidden = ops.xp.zeros_like(hidden)
        d_hidden[core] = backprop_head(d_logits)[:, : hidden.shape[2]]
        d_added = backprop_backbone(d_hidden)
        if model.attrs["input_flags"]:
            model.inc_grad("flags", ops.xp.tensordot(counts, d_added, axes=([0, 1], [0, 1])))

    return logits, backprop
