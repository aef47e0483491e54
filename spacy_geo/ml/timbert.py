"""TIMBERT (Davari, Kosseim and Bui, 2020): BERT, an orthographic one-hot and one linear layer."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Linear, Model, uniform_init

from ..tokenizer import doc_text
from .part_of_speech import N_PARTS, parts_of_speech
from .pieces import PieceEncoder, WindowBatch, join_pieces
from .tags import N_TAGS, WordTags
from .word_flags import N_FLAGS, ORTHOGRAPHY

# The pieces in a batch, and the shortest window as a share of its longest. Padding costs a CPU
# as much as text does, while a GPU mostly pays for each call.
_BATCHING = {"cpu": (4096, 0.8), "gpu": (32768, 0.0)}
ENCODER_OPTIONS = ("window", "gazetteer", "cross_sentence", "stop_words", "punctuation")


@registry.architectures("spacy_geo.Timbert.v1")
def build_timbert(
    name: str,
    transformer_config: dict[str, Any],
    window: int = 96,
    cross_sentence: bool = False,
    orthography: bool = True,
    part_of_speech: bool = False,
    punctuation: bool = True,
    stop_words: bool = True,
    input_flags: bool = True,
    gazetteer: bool = True,
    train_pieces: bool = False,
    mixed_precision: bool = True,
    frozen_layers: int = 0,
    head_range: float = 0.17,
    one_hot_gain: float = 1.0,
) -> Model[list[Doc], list[WordTags]]:
    """The trainable toponym model, on the backbone `name` from the hub or a folder.

    It reads sentences of up to `window` word pieces or, with `cross_sentence`, full windows.
    `orthography` and `part_of_speech` join the paper's one-hots to the backbone's output; without
    `punctuation` or `stop_words` the backbone does not see those. `input_flags` adds learned
    vectors for case and spacing to its input and, with `gazetteer`, for gazetteer matches.
    `train_pieces` also trains the pieces' embeddings. `mixed_precision` uses bfloat16 where the
    hardware has it. The lowest `frozen_layers` are not trained, though the top one always is;
    this saves most time without `input_flags`.

    A backbone that already tags LOC gives the linear layer its first weights. Otherwise they are
    drawn between plus and minus `head_range`. From zero, it takes many hundreds of steps to tell
    a name's first word from the rest, and until then "Hong Kong" is two places.
    The one-hots' weights start at zero, and a backbone's learning rate hardly moves them in a
    short run. They learn `one_hot_gain` times as fast, since the one-hots are multiplied by it.
    """
    try:
        from .backbone import make_backbone
    except ImportError as error:
        raise ImportError(
            "spacy_geo.Timbert.v1 needs torch and spacy-transformers. In a clone of spacy-geo, "
            'run: pip install ".[train]"'
        ) from error
    backbone = make_backbone(
        train_pieces=train_pieces,
        input_flags=input_flags,
        frozen_layers=frozen_layers,
        mixed_precision=mixed_precision,
    )
    head = Linear(N_TAGS, init_W=partial(uniform_init, lo=-head_range, hi=head_range))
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
            "cross_sentence": cross_sentence,
            "orthography": orthography,
            "part_of_speech": part_of_speech,
            "one_hot_gain": one_hot_gain,
            "punctuation": punctuation,
            "stop_words": stop_words,
            "input_flags": input_flags,
            "gazetteer": gazetteer and input_flags,
        },
    )


def is_timbert(pipe: Any) -> bool:
    """Whether a pipeline component has this trainable model."""
    model = getattr(pipe, "model", None)
    return isinstance(model, Model) and model.name == "timbert"


def init(model: Model, X: Any = None, Y: Any = None) -> None:
    from .backbone import hugging_face_objects, load_location_head, load_pretrained

    backbone, head = model.layers
    load_pretrained(backbone, model.attrs["name"], model.attrs["transformer_config"])
    config = hugging_face_objects(backbone).transformer.config
    if model.attrs["window"] + 2 > config.max_position_embeddings:
        raise ValueError(
            f"window = {model.attrs['window']} is too long for {model.attrs['name']}, which takes "
            f"{config.max_position_embeddings - 2} word pieces."
        )
    model.set_param("flags", model.ops.alloc2f(N_FLAGS, config.hidden_size))
    one_hots = 3 * model.attrs["orthography"] + N_PARTS * model.attrs["part_of_speech"]
    head.set_dim("nI", config.hidden_size + one_hots)
    head.initialize()
    W: Any = head.get_param("W")
    W[:, config.hidden_size :] = 0
    if known := load_location_head(model.attrs["name"]):
        W[:, : config.hidden_size] = model.ops.asarray2f(known[0])
        head.set_param("b", model.ops.asarray1f(known[1]))


def get_encoder(model: Model) -> PieceEncoder:
    from .backbone import hugging_face_objects

    tokenizer = hugging_face_objects(model.get_ref("backbone")).tokenizer
    if tokenizer is None:
        raise ValueError("The toponym model has no weights yet. Call nlp.initialize() first.")
    return _make_encoder(tokenizer, **{key: model.attrs[key] for key in ENCODER_OPTIONS})


@lru_cache(maxsize=4)
def _make_encoder(tokenizer: Any, **options: Any) -> PieceEncoder:
    special = {"cls_id": tokenizer.cls_token_id, "sep_id": tokenizer.sep_token_id}
    return PieceEncoder(tokenizer.backend_tokenizer.to_str(), **special, **options)


def forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[WordTags], Callable]:
    from .backbone import is_packable

    ops: Any = model.ops
    encoder = get_encoder(model)
    texts = [encoder.encode(doc_text(doc)) for doc in docs]
    ids, flags, sentences, first = join_pieces(texts)
    one_hots = ORTHOGRAPHY[flags[:, 0], : 3 * model.attrs["orthography"]]
    if model.attrs["part_of_speech"]:
        parts = np.zeros((len(ids), N_PARTS), "f")
        parts[first] = np.concatenate(
            [parts_of_speech(doc, text.words.starts) for doc, text in zip(docs, texts, strict=True)]
        )
        one_hots = np.concatenate([one_hots, parts], axis=1)
    one_hots, first = ops.asarray(one_hots * model.attrs["one_hot_gain"]), ops.asarray(first)
    logits = ops.alloc2f(len(ids), N_TAGS)
    callbacks = []
    size, min_fill = _BATCHING[ops.device_type]
    min_fill = 0.0 if is_packable(model.get_ref("backbone")) else min_fill
    for batch in encoder.batches(ids, flags, sentences, size, min_fill):
        targets = ops.asarray(batch.targets)
        logits[targets], backprop_batch = _forward_batch(model, batch, one_hots[targets], is_train)
        if is_train:
            callbacks.append((targets, backprop_batch))

    def backprop(d_words: list[Any]) -> list[Doc]:
        d_logits = ops.alloc2f(*logits.shape)
        d_logits[first] = ops.xp.concatenate(d_words)
        for targets, callback in callbacks:
            callback(d_logits[targets])
        return docs

    by_doc = ops.xp.split(logits[first], np.cumsum([len(t.first) for t in texts])[:-1].tolist())
    return [WordTags.of(t.words, y) for t, y in zip(texts, by_doc, strict=True)], backprop


def _forward_batch(
    model: Model, batch: WindowBatch, one_hots: Any, is_train: bool
) -> tuple[Any, Callable]:
    ops: Any = model.ops
    backbone, head = model.layers
    core = tuple(map(ops.asarray, np.nonzero(batch.core)))
    counts = ops.xp.eye(N_FLAGS, dtype="f")[ops.asarray(batch.flags)].sum(axis=2)
    inputs = ops.asarray(batch.ids), ops.asarray(batch.mask), counts @ model.get_param("flags")
    hidden, backprop_backbone = backbone(inputs, is_train)  # (windows, length, width)
    logits, backprop_head = head(ops.xp.concatenate([hidden[core], one_hots], axis=1), is_train)

    def backprop(d_logits: Any) -> None:
        d_hidden = ops.xp.zeros_like(hidden)
        d_hidden[core] = backprop_head(d_logits)[:, : hidden.shape[2]]
        d_added = backprop_backbone(d_hidden)
        if model.attrs["input_flags"]:
            model.inc_grad("flags", ops.xp.tensordot(counts, d_added, axes=([0, 1], [0, 1])))

    return logits, backprop
