import numpy as np
import pytest
import spacy
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

import spacy_geo
from spacy_geo.defaults import GEOLOCATOR
from spacy_geo.extensions import POST_SEPARATOR
from spacy_geo.pipeline.priors import apply_prior
from spacy_geo.training.calibration import calibrate_pipe
from spacy_geo.training.cities import read_city_labels
from spacy_geo.training.posts import Post, to_example

CITIES = """name,lat,lon
Los Angeles,34.05,-118.24
San Diego,32.72,-117.16
Chicago,41.85,-87.65
Lima,-12.04,-77.03
"""
POSTS = [
    Post("stuck on the freeway", (34.1, -118.3), None),
    Post("deep dish tonight", (41.9, -87.6), None),
    Post("ceviche con amigos", (-12.0, -77.0), None),
]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    fix_random_seed(0)
    table = tmp_path_factory.mktemp("labels") / "cities.csv"
    table.write_text(CITIES)
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe("geolocate", config={"model": {"min_count": 1}})
    examples = [to_example(nlp, post) for post in POSTS]
    examples.append(Example(nlp.make_doc("no gold"), nlp.make_doc("no gold")))
    pipe.initialize(lambda: examples, labels=read_city_labels(str(table)))
    optimizer = Adam(0.005)
    for _ in range(40):
        nlp.update(examples, sgd=optimizer)
    return nlp


def test_it_overfits_a_users_label_set_and_saves(trained, tmp_path):
    trained.to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    scores = nlp.evaluate([to_example(nlp, post) for post in POSTS])
    assert (scores["city_acc"], scores["country_acc"], scores["acc_161km"]) == (1, 1, 1)
    assert scores["median_error_km"] < 15
    doc = nlp(POSTS[0].text)
    assert max(doc.cats, key=doc.cats.get) == "los angeles-ca-us"
    assert (doc._.place.geonameid, doc.cats) == (
        5368361,
        pytest.approx(trained(doc.text).cats, abs=1e-3),
    )


@pytest.mark.parametrize(
    ("probs", "name", "score"),
    [
        ([0.85, 0.05, 0.05, 0.05], "Los Angeles", 0.85),
        ([0.45, 0.45, 0.05, 0.05], "California", 0.9),
        ([0.3, 0.3, 0.3, 0.1], "United States", 0.9),
        ([0.25, 0.2, 0.2, 0.35], None, None),
    ],
)
def test_the_place_is_the_finest_that_reaches_the_threshold(trained, probs, name, score):
    doc = trained.make_doc("text")
    doc.cats = {"SPAM": 0.5}
    trained.get_pipe("geolocate").set_annotations([doc], np.array([probs]))
    assert (doc._.place and doc._.place.name, doc._.place_score) == (name, pytest.approx(score))
    assert doc._.countries["PE"] == pytest.approx(probs[3]) and doc.cats["SPAM"] == 0.5
    assert {city.kind for city, _ in doc._.candidates} == {"city"}


def test_the_bundled_model_knows_a_language_and_a_check_in(nlp):
    assert nlp("selamat pagi semua, jangan lupa sarapan ya")._.place.country == "ID"
    assert (
        nlp("I'm at Navy Pier (Chicago, IL) http://t.co/abc")._.candidates[0][0].name == "Chicago"
    )


def test_the_default_label_set_folds_suburbs_and_has_small_countries():
    labels = {row["label"]: row["place"] for row in read_city_labels()["cities"]}
    assert len(labels) == 5000 and all(place["geonameid"] for place in labels.values())
    assert "los angeles-ca-us" in labels and "pasadena-ca-us" not in labels
    assert "TV" in {place["country"] for place in labels.values()}


def test_another_architecture_does_not_take_the_bundled_weights():
    nlp = spacy_geo.load(config={"components.geolocate.model.word_width": 8})
    with pytest.raises(ValueError, match="initialize"):
        nlp("hello")


def countries(nlp, text, profile=None):
    doc = nlp.make_doc(text)
    doc._.profile_location = profile
    return nlp.get_pipe("geolocate")(doc)._.countries


@pytest.mark.parametrize(
    ("profile", "city"), [("SF bay area", "San Francisco"), ("Jakarta Selatan", "Jakarta")]
)
def test_a_profile_location_is_resolved(nlp, profile, city):
    for text in ("so tired today", ""):
        doc = nlp.make_doc(text)
        doc._.profile_location = profile
        assert nlp(doc)._.candidates[0][0].name == city


def test_a_profile_that_is_no_place_leaves_the_answer_to_the_text(nlp):
    assert countries(nlp, "selamat pagi semua, jangan lupa sarapan ya", "the moon")["ID"] > 0.8
    assert max(countries(nlp, "so tired today", "the moon").values()) < 0.8
    with pytest.raises(Exception, match="profile_location"):
        countries(nlp, "hello", float("nan"))


def test_pooled_posts_say_more_than_each_and_repeats_never_give_certainty(nlp):
    posts = ["proper knackered mate", "cuppa with my mum", "off to tesco innit"]
    pooled = countries(nlp, POST_SEPARATOR.join(posts))["GB"]
    assert pooled > np.median([countries(nlp, post)["GB"] for post in posts])
    assert max(countries(nlp, POST_SEPARATOR.join(["good morning"] * 600)).values()) < 0.99


@pytest.mark.parametrize(
    ("prior", "expected"),
    [
        (["pe"], {"Lima": 1.0}),
        ({"PE": 0.5, "US-IL": 0.2, "US": 0.3}, {"Lima": 0.5, "Chicago": 0.2}),
        ({"US": 0.75}, {"Lima": 0.25}),
    ],
)
def test_a_prior_gives_areas_their_shares(trained, prior, expected):
    cities = trained.get_pipe("geolocate").cities
    shares = np.exp(apply_prior(np.log(np.full(4, 0.25)), prior, cities))
    by_name = dict(zip([city.name for city in cities.cities], shares / shares.sum(), strict=True))
    assert {name: by_name[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("prior", [["UK"], {"US": 0.7, "PE": 0.7}, {"US": 0, "PE": 0}])
def test_a_prior_that_cannot_hold_is_refused(trained, prior):
    with pytest.raises(ValueError, match="prior"):
        apply_prior(np.zeros(4), prior, trained.get_pipe("geolocate").cities)


def test_an_explanation_weighs_the_telling_word_and_escapes_the_text(nlp):
    explanation = nlp.get_pipe("geolocate").explain("<b> sunny morning in Moncton")
    assert explanation.words[np.argmax(explanation.weights)] == "Moncton"
    (attention,) = explanation.attention
    assert attention.shape == (2, 7, 7)
    np.testing.assert_allclose(attention.sum(axis=2), 1, atol=1e-5)
    assert ">&lt;</span>" in explanation._repr_html_()


def test_the_papers_model_learns_and_explains_itself_too(trained):
    fix_random_seed(0)
    settings = {**GEOLOCATOR, "@architectures": "spacy_geo.Geolocator.v1", "min_count": 1}
    nlp = spacy.blank("en")
    model = {key: value for key, value in settings.items() if key not in ("rows", "table_rate")}
    pipe = nlp.add_pipe("geolocate", config={"model": model})
    examples = [to_example(nlp, post) for post in POSTS]
    pipe.initialize(lambda: examples, labels=trained.get_pipe("geolocate").label_data)
    optimizer = Adam(0.005)
    for _ in range(30):
        nlp.update(examples, sgd=optimizer)
    explanation = pipe.explain(POSTS[2].text)
    assert explanation.place.name == "Lima" and explanation.attention[0].shape == (2, 3, 3)


def test_calibration_answers_more_only_while_enough_answers_are_right():
    posts = [Post("so tired today", (41.9, -87.6))] * 45 + [Post("so tired today", (51.5, 0))] * 15
    weights = []
    for right in (None, 0.9, 0.7):
        pipe = spacy.blank("en").add_pipe("geolocate")
        weights.append(calibrate_pipe(pipe, posts, right).country)
    assert weights[0] <= weights[1] < weights[2]


def test_calibration_tames_an_overconfident_model():
    pipe = spacy.blank("en").add_pipe("geolocate")
    post = Post("I'm at Navy Pier (Chicago, IL)", (41.9, -87.6))
    before = pipe.probabilities([post.text], []).max()
    calibrate_pipe(pipe, [post] * 30 + [post._replace(point=(34.1, -118.3))] * 30)
    assert 0.3 < pipe.probabilities([post.text], []).max() < 0.7 < before
