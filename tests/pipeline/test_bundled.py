"""The three bundled pipes together, against what spaCy expects of a plugin."""

import json
import pickle

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

import spacy_geo

TEXT = "Cholera was confirmed in Lusaka, Zambia."


def results(doc):
    spans = [
        (s.start_char, s.end_char, s.kb_id_, s._.toponym_score, s._.place, s._.candidates)
        for s in doc.spans["toponyms"]
    ]
    ents = [(ent.text, ent.kb_id_) for ent in doc.ents]
    return spans, ents, doc._.place, [city for city, _ in doc._.candidates], list(doc.cats)


def test_ids_reach_the_spans_and_the_entities(nlp):
    doc = nlp(TEXT)
    assert [span.kb_id_ for span in doc.spans["toponyms"]] == ["909137", "895949"]
    assert [(e.label_, e.kb_id_) for e in doc.ents] == [("LOC", "909137"), ("LOC", "895949")]


@pytest.mark.parametrize(
    "text", ["", " ", "\n\t ", "😀🌍", "\u200b", "\x00", "a" * 100_000], ids=len
)
def test_texts_without_places_give_a_result(nlp, text):
    doc = nlp(text)
    assert list(doc.spans["toponyms"]) == []
    assert len(doc._.candidates) == (5 if text.strip() else 0)


def test_a_text_past_spacys_own_limit_is_read_to_its_end(nlp):
    doc = nlp("The plates were washed and then read. " * 27_000 + "Sera came from Bhutan.")
    assert len(doc.text) > 1_000_000
    assert [span.text for span in doc.spans["toponyms"]] == ["Bhutan"]


@given(st.lists(st.text() | st.sampled_from([TEXT, "Measles returned to Samoa.", ""]), max_size=4))
def test_no_result_depends_on_the_batch(nlp, texts):
    for text, doc in zip(texts, nlp.pipe(texts), strict=True):
        assert results(doc)[:2] == results(nlp(text))[:2]
        assert all(text[s.start_char : s.end_char] == s.text for s in doc.spans["toponyms"])


def test_running_twice_changes_nothing(nlp):
    assert results(nlp(nlp(TEXT))) == results(nlp(TEXT))


def test_results_survive_docbin_and_bytes(nlp):
    doc = nlp(TEXT)
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    (restored,) = DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)
    assert results(restored) == results(doc) == results(Doc(nlp.vocab).from_bytes(doc.to_bytes()))


def test_the_pipeline_survives_disk_bytes_and_pickle(nlp, tmp_path):
    expected = results(nlp(TEXT))
    spacy_geo.load().to_disk(tmp_path)  # never used, and still complete
    assert (tmp_path / "toponym" / "model").stat().st_size > 1e6
    assert results(spacy.load(tmp_path)(TEXT)) == expected
    assert results(spacy_geo.load().from_bytes(nlp.to_bytes())(TEXT)) == expected
    assert results(pickle.loads(pickle.dumps(nlp))(TEXT)) == expected


def test_settings_can_be_overridden_at_load_time(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    config = {
        "components.geolocate.top_k": 2,
        "components.toponym.threshold": 1.0,
        "components.toponym.model.screen": False,
    }
    loaded = spacy_geo.load(tmp_path, config=config)
    doc = loaded(TEXT)
    assert (len(doc.cats), len(doc.spans["toponyms"])) == (2, 0)
    assert not loaded.get_pipe("toponym").model.attrs["options"].screen


def test_a_newer_format_is_refused(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    (tmp_path / "geocode" / "cfg").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(ValueError, match="Upgrade spacy-geo"):
        spacy_geo.load(tmp_path)


def test_initializing_without_data_keeps_the_bundled_weights(nlp):
    fresh = spacy_geo.load()
    fresh.initialize()
    assert results(fresh(TEXT)) == results(nlp(TEXT))


@pytest.mark.slow
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_two_processes_give_the_same_places(python, tmp_path, method):
    (tmp_path / "job.py").write_text(f"""
import multiprocessing, spacy_geo
def found(doc):
    return [(s.text, s._.place) for s in doc.spans["toponyms"]], doc._.candidates[0][0]
if __name__ == "__main__":
    multiprocessing.set_start_method({method!r})
    nlp = spacy_geo.load()
    first = found(nlp({TEXT!r}))
    docs = nlp.pipe([{TEXT!r}] * 20, n_process=2, batch_size=4)
    print(len(first[0]), sum(found(doc) == first for doc in docs))
""")
    assert python(tmp_path / "job.py").split() == ["2", "20"]


def test_memory_zones_leave_no_strings_behind():
    nlp = spacy_geo.load()
    sizes = []
    for number in range(4):
        with nlp.memory_zone():
            doc = nlp(f"Isolate QX00000{number} was collected in Mongolia.")
            assert [(e.label_, e._.place.country) for e in doc.ents] == [("LOC", "MN")]
        sizes.append(len(nlp.vocab.strings))
    assert len(set(sizes)) == 1


@pytest.mark.parametrize("name", spacy_geo.PIPES)
def test_errors_reach_the_handler(monkeypatch, name):
    nlp = spacy_geo.load(exclude=set(spacy_geo.PIPES) - {name})
    seen = []
    nlp.set_error_handler(lambda name, pipe, docs, error: seen.append((name, type(error))))
    monkeypatch.setattr(nlp.get_pipe(name), "predict", lambda docs: 1 / 0)
    assert list(nlp.pipe([TEXT])) == []
    assert seen == [(name, ZeroDivisionError)]


def test_korea_alone_is_the_south(nlp):
    doc = nlp("The outbreak began in Korea, far from North Korea.")
    assert [span._.place.country for span in doc.spans["toponyms"]] == ["KR", "KP"]
