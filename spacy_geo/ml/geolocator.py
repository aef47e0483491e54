"""The model of Huang, Tong, He and Maciejewski (2019), "Location Prediction for Tweets"."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.util import registry
from thinc.api import Dropout, Model, chain, concatenate

from ..cities import CitySet
from .attention_stack import attention_matrices, attention_stack
from .masked import masked_sum
from .pooled_conv import pooled_conv
from .post_sources import Post, Sources
from .post_text import Passage, clean_post, count_vocabulary, split_post
from .sequence_embed import FIRST_ID, UNKNOWN, sequence_embed
from .with_windows import with_windows


@registry.architectures("spacy_geo.Geolocator.v1")
def build_geolocator(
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
) -> Model[list[Passage], Any]:
    """Map posts to logits: first the cities', then the countries'.

    Each filter size pools to another length, so each has its own attention stack, `filters` wide.
    """
    settings = dict(locals())
    word_embed, char_embed = sequence_embed(word_width, word_window), sequence_embed(char_width)
    words: Model = chain(word_embed, _attend(word_width, word_heads, word_depth))
    ngrams: list[Model] = [
        chain(pooled_conv(char_width, filters, size), _attend(filters, char_heads, char_depth))
        for size in filter_sizes
    ]
    chars: Model = chain(char_embed, concatenate(*ngrams))
    return Model(
        "geolocator",
        forward,
        init=init,
        layers=[
            with_windows(words, word_window, word_width),
            with_windows(chars, char_window, filters * len(filter_sizes)),
            Dropout(),
        ],
        refs={"word_embed": word_embed, "char_embed": char_embed},
        dims={"nO": None},
        params={"W": None, "b": None},
        attrs={
            "settings": settings,
            "word_ids": {},
            "char_ids": {},
            "prepare": prepare,
            "split": split,
            "word_attention": word_attention,
        },
    )


def _attend(width: int, heads: int, depth: int) -> Model:
    return chain(*attention_stack(width, heads, depth), masked_sum()) if depth else masked_sum()


def prepare(model: Model, cities: CitySet, posts: Iterable[Post], sources: Sources) -> None:
    """Learn the vocabulary and size the output."""
    # Not set_dim: it refuses to resize a layer, as training a loaded pipe anew must.
    model._dims["nO"] = len(cities.cities) + len(cities.countries)
    found = count_vocabulary((post.text for post in posts), model.attrs["settings"]["min_count"])
    for unit, items in zip(("word", "char"), found, strict=True):
        model.attrs[f"{unit}_ids"] = {item: i for i, item in enumerate(items, start=FIRST_ID)}
        model.get_ref(f"{unit}_embed")._dims["nV"] = FIRST_ID + len(items)


def init(model: Model, X: Any = None, Y: Any = None) -> None:
    words, chars, _ = model.layers
    width = words.initialize().get_dim("nO") + chars.initialize().get_dim("nO")
    model.set_param("W", model.ops.alloc2f(width, model.get_dim("nO")))
    model.set_param("b", model.ops.alloc1f(model.get_dim("nO")))


def split(text: str) -> list[str]:
    return split_post(clean_post(text))


def word_attention(model: Model, text: str) -> list[Any]:
    words, stack = split(text), model.layers[0]
    embed, window = model.get_ref("word_embed"), stack.attrs["length"]
    ids = model.ops.asarray1i([model.attrs["word_ids"].get(word, UNKNOWN) for word in words])
    positions = model.ops.xp.arange(len(words)) % window
    vectors = embed.get_param("E")[ids] + embed.get_param("P")[positions]
    return attention_matrices(stack, vectors, window)


def forward(model: Model, passages: list[Passage], is_train: bool) -> tuple[Any, Callable]:
    words, chars, dropout = model.layers
    W: Any = model.get_param("W")
    word_id, char_id = model.attrs["word_ids"].get, model.attrs["char_ids"].get
    texts = [clean_post(passage.text) for passage in passages]
    word_ids = [[word_id(word, UNKNOWN) for word in split_post(text)] for text in texts]
    char_ids = [[char_id(char, UNKNOWN) for char in text] for text in texts]
    from_words, backprop_words = words(word_ids, is_train)
    from_chars, backprop_chars = chars(char_ids, is_train)
    joined, backprop_dropout = dropout(model.ops.xp.hstack([from_words, from_chars]), is_train)

    def backprop(d_logits: Any) -> list[Passage]:
        model.inc_grad("W", joined.T @ d_logits)
        model.inc_grad("b", d_logits.sum(axis=0))
        d_joined = backprop_dropout(d_logits @ W.T)
        backprop_words(d_joined[:, : from_words.shape[1]])
        backprop_chars(d_joined[:, from_words.shape[1] :])
        return passages

    return joined @ W + model.get_param("b"), backprop
