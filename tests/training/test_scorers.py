import pytest
from spacy.training import Example

from spacy_geo import Place
from spacy_geo.annotations import AnnotatedText, Mention
from spacy_geo.training.geolocate_scorer import score_geolocation
from spacy_geo.training.posts import Post, to_example
from spacy_geo.training.toponym_scorer import score_toponyms


def test_detection_follows_the_tasks_rules(nlp, annotate):
    def example(predicted, gold):
        return Example(annotate(predicted).to_doc(nlp), gold.to_doc(nlp))

    scores = score_toponyms(
        [
            example("[New] [York] and [Peru] [x]", annotate("[New York] and [Peru] x")),
            example("[Oslo] Laos", AnnotatedText("Oslo Laos", (Mention(5, 9),), ((0, 4),))),
        ]
    )
    expected = {
        "strict_micro": (1 / 4, 1 / 3),
        "overlap_micro": (3 / 4, 3 / 4),
        "strict_macro": ((1 / 4 + 1) / 2, 1 / 4),
        "overlap_macro": ((3 / 4 + 1) / 2, 1 / 2),
    }
    for name, (p, r) in expected.items():
        found = [scores[f"toponym_{name}_{letter}"] for letter in "prf"]
        assert found == pytest.approx([p, r, 2 * p * r / (p + r)])


def test_a_name_that_the_gazetteer_lacks_counts_as_wrong(nlp):
    mentions = (
        Mention(0, 6, 895949),  # exact
        Mention(11, 17, 1, (-15.4, 28.3)),  # another id, nearby
        Mention(22, 33, 2, (0.0, 0.0)),
        Mention(38, 42),  # no gold to score against
    )
    gold = AnnotatedText("Zambia and Lusaka and Vrellkantoq and Peru", mentions)
    pipe = nlp.get_pipe("geocode")
    example = Example(pipe(gold.to_doc(nlp)), gold.to_doc(nlp))
    scores = pipe.score([example], seen={("zambia", 895949)})
    keys = ["acc", "exact_acc", "ids_held", "ceiling", "p", "unseen_acc"]
    assert [scores[f"geocode_{key}"] for key in keys] == [2 / 3, 1 / 3, 1 / 3, 2 / 3, 1, 1 / 2]


def test_posts_are_scored_against_the_listed_cities(nlp, tmp_path):
    (tmp_path / "cities.tsv").write_text("a-00-ke\tz\t0\t0\t1\nb-00-ug\tz\t0\t10\t1\n")
    examples = [
        to_example(nlp, Post("x", (0, lon), city)) for lon, city in [(1, None), (2, "b-00-ug")]
    ]
    for example in examples:
        example.predicted._.candidates = [(Place(name="A", kind="city", lat=0, lon=0), 1.0)]
        example.predicted._.countries = {"KE": 1.0}
    scores = score_geolocation(examples, cities=None, city_list=str(tmp_path / "cities.tsv"))
    assert (scores["city_acc"], scores["country_acc"], scores["acc_161km"]) == (0.5, 0.5, 0.5)
    assert scores["mean_error_km"] == pytest.approx(166.8, abs=0.1)
