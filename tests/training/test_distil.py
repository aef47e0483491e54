import json
from types import SimpleNamespace

import pytest

from spacy_geo.annotations import AnnotatedText, Mention
from spacy_geo.training import distil
from spacy_geo.training.convert import read_corpus


def scoring(**scores):
    """A pipeline that gives each of these names its score, wherever it stands."""

    def predict(texts):
        found = [(text.find(name), name) for text in texts for name in scores if name in text]
        return [[(start, start + len(name), scores[name]) for start, name in sorted(found)]]

    return SimpleNamespace(make_doc=str, get_pipe=lambda name: SimpleNamespace(predict=predict))


TEXTS = ["It rained. Peru has ticks. Bovi has some too.", "Tamsk has fleas. We left."]


@pytest.mark.parametrize(
    ("words", "kept"),
    [
        (3, []),
        (4, ["Bovi has some too."]),
        (7, ["Bovi has some too.", "Tamsk has fleas."]),
        (99, ["Bovi has some too.\n\nPeru has ticks.", "Tamsk has fleas."]),
    ],
)
def test_the_most_doubted_sentences_are_shortlisted_first(words, kept):
    assert distil.shortlist(scoring(Peru=0.99, Bovi=0.5, Tamsk=0.1), TEXTS, words) == kept


def test_a_name_that_is_doubted_again_and_again_gives_way_to_a_new_one():
    texts = ["Bovi has ticks."] * 9 + ["Tamsk has fleas."]
    assert distil.shortlist(scoring(Bovi=0.5, Tamsk=0.2), texts, 3) == ["Tamsk has fleas."]


def test_what_the_teacher_doubts_is_left_unannotated():
    blank = AnnotatedText("Peru, Bovi and Tamsk", (), ((0, 20),))
    gold = distil.label(scoring(Peru=0.9, Bovi=0.5, Tamsk=0.1), blank)
    assert gold.offsets == [(0, 4)]
    assert gold.unannotated == ((6, 10),)


def test_labels_outside_the_unannotated_zones_stay():
    partial = AnnotatedText("Peru, Bovi and Tamsk", (Mention(6, 10),), ((15, 20),))
    gold = distil.label(scoring(Peru=0.9, Bovi=0.1, Tamsk=0.9), partial)
    assert (gold.offsets, gold.unannotated) == ([(6, 10), (15, 20)], ())


def test_the_commands_make_a_corpus_of_a_text(cli, tmp_path, nlp):
    nlp.to_disk(model := tmp_path / "model", exclude=["geolocate"])
    (tmp_path / "a.txt").write_text("We thank the staff. Ticks were collected in Peru.")
    chosen, corpus = tmp_path / "out/chosen.jsonl", tmp_path / "corpus.spacy"
    assert cli("shortlist", tmp_path / "a.txt", "--model", model, "-o", chosen)[0] == 0
    assert json.loads(chosen.read_text()) == {"text": "Ticks were collected in Peru."}
    assert cli("label", chosen, "--model", model, "-o", corpus)[0] == 0
    assert [gold.offsets for gold in read_corpus(corpus)] == [[(24, 28)]]

    with chosen.open("a") as lines:
        lines.write("{broken\n")
    code, _, err = cli("label", chosen, "--model", model, "-o", corpus)
    assert code == 1 and "chosen.jsonl" in err
    assert len(read_corpus(corpus)) == 1
