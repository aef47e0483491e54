import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from thinc.api import fix_random_seed, set_dropout_rate

from spacy_geo.cities import CitySet
from spacy_geo.gazetteer.city_labels import build_city_labels
from spacy_geo.gazetteer.names import name_key
from spacy_geo.ml.clues import FEATURE_COUNT, find_clues
from spacy_geo.ml.location_loss import location_loss
from spacy_geo.ml.post_sources import Post, Sources
from spacy_geo.ml.post_text import Passage
from spacy_geo.ml.post_words import PostWords, name_keys
from spacy_geo.ml.sparse_geolocator import build_sparse_geolocator

CHICAGO, LIMA = (41.9, -87.6), (-12.0, -77.0)
POSTS = [
    *(Post("hot dogs at Wrigley", CHICAGO, author=f"fan {i}", source="us") for i in range(2)),
    *(Post("my Zorblat again", CHICAGO, author="loner", source="us") for _ in range(9)),
    *(Post(f"so tired today {i}", (34.0, -118.2), author=f"{i}", source="us") for i in range(90)),
    *(Post("ceviche con amigos", LIMA, profile="Lima", author=f"{i}") for i in range(3)),
]
PASSAGES = [
    Passage("I'm at Wrigley (Chicago, IL) and so tired today, so tired", source=1),
    Passage(""),
    Passage("Lima, Perú", is_profile=True),
    Passage("#sandiegolife"),
]


@pytest.fixture(scope="module")
def cities(tmp_path_factory):
    table = tmp_path_factory.mktemp("labels") / "cities.csv"
    table.write_text(
        "name,lat,lon\nLA,34,-118.2\nSan Diego,32.7,-117.2\nChicago,41.9,-87.7\nLima,-12,-77\n"
    )
    return CitySet(build_city_labels(str(table)))


@pytest.fixture(scope="module")
def model(cities):
    fix_random_seed(0)
    built = build_sparse_geolocator(8, 2, 2, 4, 2, 1, [3, 4], 4, 5, 20, min_count=1)
    built.attrs["prepare"](built, cities, POSTS, Sources(cities, POSTS))
    set_dropout_rate(built.initialize(), 0.0)
    for array in [built.get_ref("embed").attrs["table"].vectors, *(p for _, _, p in params(built))]:
        array[:] = np.random.normal(0, 0.2, array.shape)
    return built


def params(model):
    return [(n, p, n.get_param(p)) for n in model.walk() for p in n.param_names if n.has_param(p)]


def clue_areas(model, cities, passage):
    clues = find_clues(model.get_ref("clues").attrs["lexicon"], PostWords([passage]))
    assert clues.features.shape[1] == FEATURE_COUNT
    return {cities.areas[next(i for i in row if i >= 0)].name for row in clues.areas}


def test_gradients_equal_finite_differences(model):
    Y, backprop = model.begin_update(PASSAGES)
    dY = np.random.default_rng(0).normal(size=Y.shape).astype("f")
    backprop(dY)
    table = model.get_ref("embed").attrs["table"]
    rows, values = table.gradients.pop()
    d_table = np.zeros_like(table.vectors)
    d_table[rows] = values
    pairs = [(array, node.get_grad(name)) for node, name, array in params(model)]
    for array, gradient in [(table.vectors, d_table), *pairs]:
        size, losses = np.linalg.norm(gradient), []
        for step in (1e-3, -2e-3, 1e-3):
            array += step * gradient / size
            losses.append((model.predict(PASSAGES) * dY).sum())
        assert size == pytest.approx((losses[0] - losses[1]) / 2e-3, rel=0.03, abs=0.005)


def test_the_loss_gradient_equals_finite_differences(cities):
    rng = np.random.default_rng(0)
    logits, direction = rng.normal(size=(2, 2, len(cities.cities) + len(cities.countries)))
    gold = np.array([[0, 1], [3, 2]]), np.array([[True, True], [True, False]]), cities, 0.5
    above, below = (location_loss(logits + s * direction, *gold)[0] for s in (1e-6, -1e-6))
    gradient = location_loss(logits, *gold)[1]
    assert (gradient * direction).sum() == pytest.approx((above - below) / 2e-6, rel=1e-5)


PIECES = [
    "Chicago",
    "IL",
    "lima",
    "#",
    "@",
    "(",
    ",",
    " ",
    "\n",
    "İ",
    "東京",
    "\ufe0f",
    "at",
    "\x00",
]


@given(st.lists(st.lists(st.sampled_from(PIECES)).map("".join), min_size=1, max_size=4))
def test_a_passage_does_not_depend_on_its_batch(model, texts):
    passages = [Passage(text, i == 1) for i, text in enumerate(texts)]
    alone = np.concatenate([model.predict([passage]) for passage in passages])
    np.testing.assert_allclose(model.predict(passages), alone, atol=1e-9)


@pytest.mark.parametrize("text", ["São Paulo!", "in SAO-PAULO", "#saopaulo", "#ILoveSãoPaulo"])
def test_a_name_is_found_however_it_is_written(text):
    assert name_keys([name_key("São Paulo")])[0] in PostWords([Passage(text)]).phrases().keys


def test_a_phrase_is_a_clue_only_if_other_authors_used_it(model, cities):
    assert clue_areas(model, cities, Passage("Wrigley")) == {"Chicago"}
    assert clue_areas(model, cities, Passage("Zorblat")) == set()
    assert clue_areas(model, cities, Passage("Wrigley", counted_in=2)) == set()


def test_a_skewed_source_has_a_prior_of_its_own(cities):
    sources = Sources(cities, POSTS, natural={"": 1.0})
    assert sources.priors[sources.numbers([POSTS[0], POSTS[-1]])].argmax(axis=1).tolist() == [0, 3]
    assert sources.natural_prior.argmax() == 3 and sources.natural_prior.min() > 0


def test_an_inexact_point_may_be_any_city_nearby_and_is_not_counted(cities):
    posts = [Post("a", (33.5, -117.8), source=name) for name in ("exact", "grid")]
    sources = Sources(cities, posts, blur_km={"grid": 60})
    assert sources.possible_cities(posts)[1].sum(axis=1).tolist() == [1, 2]
    assert [passage.counted_in for passage in sources.passages(posts, True)[0]] == [0, -1]
