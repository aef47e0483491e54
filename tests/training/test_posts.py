import json

import spacy

from spacy_geo.training import posts


def write(path, count):
    rows = ({"text": f"{path.stem} {i}", "lat": 1, "lon": 2} for i in range(count))
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))


def test_a_bad_line_is_reported_and_costs_no_other(tmp_path, caplog):
    path = tmp_path / "a.jsonl"
    path.write_text('{"text": "a", "lat": 99, "lon": 0}\n{\n\n{"text": "b", "lat": "1", "lon": 2}')
    assert list(posts.read_posts(path)) == [posts.Post("b", (1, 2), source="a")]
    assert "a.jsonl, line 1" in caplog.text and "a.jsonl, line 2" in caplog.text


def test_files_are_mixed_in_a_small_buffer_and_leave_no_strings(tmp_path, monkeypatch):
    monkeypatch.setattr(posts, "_SHUFFLE_BUFFER", 10)
    for name in "abc":
        write(tmp_path / f"{name}.jsonl", 200)
    nlp = spacy.blank("en")
    strings = len(nlp.vocab.strings)
    read = posts.make_post_reader(str(tmp_path), shuffle=True, shares={"c": 0})
    texts = [example.text for example in read(nlp)]
    assert len(set(texts)) == len(texts) == 400
    assert {text[0] for text in texts[:30]} == {"a", "b"}
    assert len(nlp.vocab.strings) == strings
