"""What a release stored opens in every later one. make_samples.py writes the archives."""

import json
import shutil
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

import spacy_geo
from spacy_geo.gazetteer.store import Gazetteer

TEXT = "Ticks came from Kisumu, Kenya."


def describe(doc):
    spans = doc.spans["toponyms"]
    return {
        "names": [[span.text, span.kb_id_, span._.place.name] for span in spans],
        "cities": [city.name for city, _ in doc._.candidates],
        "scores": [
            *(score for span in spans for score in (span._.toponym_score, span._.place_score)),
            *doc.cats.values(),
        ],
    }


def check(doc, answer):
    assert len(answer["names"]) == len(answer["cities"]) == 2
    assert describe(doc) == {**answer, "scores": pytest.approx(answer["scores"], abs=0.02)}


@pytest.fixture(
    scope="module", params=sorted(Path(__file__).parent.glob("*.zip")), ids=lambda path: path.stem
)
def stored(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    shutil.unpack_archive(request.param, folder)
    return folder, json.loads((folder / "answers.json").read_text())


@pytest.mark.parametrize("name", ["trainable", "exported"])
def test_a_pipeline_gives_the_answers_that_it_gave(stored, name):
    if name == "trainable":
        pytest.importorskip("spacy_transformers", reason="needs the train extra")
    folder, answers = stored
    check(spacy_geo.load(folder / name)(TEXT), answers[name])


def test_a_docbin_keeps_its_places_and_scores(stored):
    folder, answers = stored
    (doc,) = DocBin().from_disk(folder / "docs.spacy").get_docs(spacy.blank("en").vocab)
    check(doc, answers["exported"])


def test_a_gazetteer_finds_its_places(stored):
    (town,) = Gazetteer(stored[0] / "gazetteer.sqlite").lookup("KISUMU")
    assert (town.id, town.admin1, town.admin1_code, town.lat) == (2, "Kisumu County", "KE-17", -0.1)
