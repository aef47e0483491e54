"""The bundled geolocator: the paper's two branches, on hashed features and beside a lexicon."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from spacy.util import registry
from thinc.api import Model, chain, concatenate

from ..cities import CitySet
from .attention_stack import attention_matrices, attention_stack
from .city_vectors import city_vectors, set_cities
from .clue_scorer import clue_scorer
from .hashed_embed import FeatureCounts, HashedTable, hashed_embed
from .masked import at_precision, masked_sum
from .over_windows import over_windows
from .pooled_conv import pooled_conv
from .post_sources import Post, Sources
from .post_text import Passage
from .post_words import PostWords, split_cased
from .sequence_embed import FIRST_ID, sequence_embed
from .with_windows import with_windows

_CHARACTER_ROWS = 4093
_CHARACTER_SCALE = 0.1  # the character branch gives a sum over some twenty positions
_SOURCE_ROWS = 32
_POSTS_PER_CHUNK = 5000


@registry.architectures("spacy_geo.SparseGeolocator.v1")
def build_sparse_geolocator(
    word_width: int,
    word_heads: int,
    word_depth: int,
    char_width: int,
    char_heads: int,
    char_depth: int,
    filter_sizes: list[int],
    filters: int,
    word_window: int = 30,
    char_window: int = 140,
    min_count: int = 10,
    rows: int = 250_000,
    table_rate: float = 20.0,
) -> Model[list[Passage], Any]:
    """Map passages to the log of how much likelier they make each city. It runs on the CPU.

    The hashed table has at most `rows`, and learns at `table_rate` times the optimizer's rate.
    """
    settings = dict(locals())
    if min(word_depth, char_depth) < 1:
        raise ValueError("word_depth and char_depth must be at least 1.")
    char_embed = sequence_embed(char_width)
    char_embed.set_dim("nV", FIRST_ID + _CHARACTER_ROWS)
    ngrams: list[Model] = [
        chain(
            pooled_conv(char_width, filters, size),
            *attention_stack(filters, char_heads, char_depth),
            masked_sum(),
        )
        for size in filter_sizes
    ]
    char_out = filters * len(filter_sizes)
    layers: dict[str, Model] = {
        "embed": hashed_embed(word_width),
        "words": over_windows(
            chain(*attention_stack(word_width, word_heads, word_depth)), word_window
        ),
        "chars": with_windows(chain(char_embed, concatenate(*ngrams)), char_window, char_out),
        "output": city_vectors(word_width + char_out),
        "clues": clue_scorer(word_width),
    }
    return Model(
        "sparse_geolocator",
        forward,
        init=init,
        layers=list(layers.values()),
        refs={**layers},
        params={"S": None},
        attrs={
            "settings": settings,
            "is_relative": True,
            "prepare": prepare,
            "split": split_cased,
            "word_attention": word_attention,
            "finish_update": finish_update,
        },
    )


def prepare(model: Model, cities: CitySet, posts: Iterable[Post], sources: Sources) -> None:
    """Choose the table's features, build the lexicon and size the output."""
    from .lexicon_builder import LexiconBuilder

    settings = model.attrs["settings"]
    features, lexicon = FeatureCounts(), LexiconBuilder(cities)
    remaining = iter(posts)
    while chunk := list(islice(remaining, _POSTS_PER_CHUNK)):
        passages, owners = sources.passages(chunk, profiles=True)
        words = PostWords(passages)
        features.add(words)
        authors = np.array([post.author_hash for post in chunk], np.uint64)
        lexicon.add(words, authors[owners], sources.numbers(chunk)[owners])
    slots = features.commonest(settings["rows"], settings["min_count"])
    model.get_ref("embed").attrs["table"] = HashedTable(slots, settings["word_width"])
    model.get_ref("clues").attrs["lexicon"] = lexicon.build(sources.priors, sources.natural_prior)
    set_cities(model.get_ref("output"), cities)


def init(model: Model, X: Any = None, Y: Any = None) -> None:
    for node in model.walk():
        if not node.layers:
            node.initialize()
    model.set_param("S", model.ops.alloc2f(_SOURCE_ROWS, model.get_ref("output").get_dim("nI")))


def finish_update(model: Model, learn_rate: float) -> None:
    model.get_ref("embed").attrs["table"].step(learn_rate * model.attrs["settings"]["table_rate"])


def word_attention(model: Model, text: str) -> list[Any]:
    words, stack = PostWords([Passage(text)]), model.get_ref("words")
    vectors = model.get_ref("embed").predict(words)
    return attention_matrices(stack, vectors, stack.attrs["length"])


def _pooling(words: PostWords, window: int) -> csr_array:
    """(passages, words) weights. Evidence grows with the root of the length, up to two windows."""
    lengths = words.lengths[words.owners]
    weights = (np.minimum(lengths, 2 * window) ** 0.5 / lengths).astype("f")
    starts = np.append(words.starts, len(lengths))
    return csr_array((weights, np.arange(len(lengths)), starts), (len(words.lengths), len(lengths)))


def forward(model: Model, passages: list[Passage], is_train: bool) -> tuple[Any, Callable]:
    embed, attend, chars, output, clues = model.layers
    words = PostWords(passages)
    vectors, backprop_embed = embed(words, is_train)
    states, backprop_attend = attend((at_precision(vectors, is_train), words.lengths), is_train)
    pooling = _pooling(words, attend.attrs["length"])
    ids = [codes % _CHARACTER_ROWS + FIRST_ID for codes in words.characters()]
    from_chars, backprop_chars = chars(ids, is_train)
    # A source's vector takes up what sets its texts apart, such as being all in English.
    sources = np.array([passage.source for passage in passages], int)
    of_source = np.eye(_SOURCE_ROWS, dtype="f")[sources % _SOURCE_ROWS] * (sources > 0)[:, None]
    joined = np.hstack([pooling @ states, from_chars * _CHARACTER_SCALE])
    logits, backprop_output = output(joined + of_source @ model.get_param("S"), is_train)
    logits, backprop_clues = clues((words, states, logits), is_train)

    def backprop(d_logits: Any) -> list[Passage]:
        d_joined = backprop_output(d_logits)
        model.inc_grad("S", of_source.T @ d_joined)
        d_words, d_chars = np.hsplit(d_joined, [states.shape[1]])
        backprop_chars(d_chars * _CHARACTER_SCALE)
        backprop_embed(backprop_attend(pooling.T @ d_words + backprop_clues(d_logits)))
        return passages

    return logits, backprop
