from types import SimpleNamespace

import numpy as np
import pytest
from thinc.api import fix_random_seed, set_dropout_rate

from spacy_geo.ml.feed_forward import feed_forward
from spacy_geo.ml.geolocator import build_geolocator, prepare
from spacy_geo.ml.masked import Masked
from spacy_geo.ml.pooled_conv import pooled_conv
from spacy_geo.ml.post_text import Passage, clean_post
from spacy_geo.ml.self_attention import self_attention

MASK = np.array([[1.0] * 7, [1.0] * 4 + [0.0] * 3])
LAYERS = [lambda: self_attention(6, 2), lambda: feed_forward(6), lambda: pooled_conv(6, 4, 3)]
TEXTS = ["rain in the park again", "", "hujan lagi di taman pagi ini dan besok juga", "ok"]


def slope(loss, array, direction, step):
    array += step * direction
    above = loss()
    array -= 2 * step * direction
    below = loss()
    array += step * direction
    return (above - below) / (2 * step)


def parameters(model):
    return [(n, name) for n in model.walk() for name in n.param_names if n.has_param(name)]


@pytest.mark.parametrize("make", LAYERS)
def test_layer_gradients_equal_finite_differences(make):
    rng = np.random.default_rng(0)
    layer = make().initialize()
    for node, name in parameters(layer):
        node.set_param(name, rng.normal(0, 0.5, node.get_param(name).shape))
    X = Masked(rng.normal(size=(2, 7, 6)), MASK)
    Y, backprop = layer(X, is_train=True)
    dY = rng.normal(size=Y.data.shape) * Y.mask[:, :, None]
    pairs = [(X.data, backprop(dY))]
    pairs += [(node.get_param(name), node.get_grad(name)) for node, name in parameters(layer)]
    for array, gradient in pairs:
        direction = rng.normal(size=array.shape)
        measured = slope(lambda: (layer.predict(X).data * dY).sum(), array, direction, 1e-6)
        assert (gradient * direction).sum() == pytest.approx(measured, rel=1e-5)


@pytest.fixture
def model():
    fix_random_seed(0)
    built = build_geolocator(
        8, 2, 2, 4, 2, 2, [3, 4], 4, word_window=5, char_window=20, min_count=1
    )
    prepare(built, SimpleNamespace(cities="ab", countries="c"), map(Passage, TEXTS), None)
    set_dropout_rate(built.initialize(), 0.0)
    for node, name in parameters(built):
        node.set_param(name, np.random.normal(0, 0.2, node.get_param(name).shape).astype("f"))
    return built


@pytest.fixture(scope="module")
def passages():
    return list(map(Passage, TEXTS))


def test_whole_model_gradients_equal_finite_differences(model, passages):
    Y, backprop = model.begin_update(passages)
    dY = np.random.normal(size=Y.shape).astype("f")
    backprop(dY)
    for node, name in parameters(model):
        gradient = node.get_grad(name)
        size = np.linalg.norm(gradient)
        measured = slope(
            lambda: (model.predict(passages) * dY).sum(),
            node.get_param(name),
            gradient / size,
            1e-3,
        )
        assert size == pytest.approx(measured, rel=0.03, abs=0.005), (node.name, name)


def test_padding_changes_no_result(model, passages):
    alone = np.concatenate([model.predict([one]) for one in passages])
    np.testing.assert_allclose(model.predict(passages), alone, atol=1e-4)


def test_text_past_the_first_window_is_read(model):
    first, second = map(Passage, ["rain " * 20 + "park", "rain " * 20 + "pagi"])
    assert not np.allclose(model.predict([first]), model.predict([second]))


def test_private_details_become_the_training_placeholders():
    text = "@Ann mail ann@lab.test or +1 (555) 010-9999 https://lab.test/a &amp; Go"
    assert clean_post(text) == "@user mail user@example.org or 000-000-0000 http://t.co/x & go"
