import numpy as np
import pytest
import spacy
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

import spacy_geo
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
    assert (doc._.place.geonameid, doc.cats) == (5368361, trained(doc.text).cats)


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
