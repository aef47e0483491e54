import csv
import gzip
import io
import json
import os
from dataclasses import replace

import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_geo.training.convert import read_corpus
from spacy_geo.writers.delimited import write_delimited
from spacy_geo.writers.displacy import render
from spacy_geo.writers.output import FORMATS, Output, write_output
from spacy_geo.writers.result import Result

TEXT = "😀 Bats from Li-\r\nma\tand Xyzzy."


@pytest.fixture
def results(found, lima):
    article = found("a/b.txt", TEXT, ("Li-\r\nma", lima), ("Xyzzy", None), kept={"score": 3})
    main = {"main_places": [{"place": lima, "score": 1.0}]}
    return [
        found(7, "Nothing.", kept={"score": "half \ud83d"}),
        replace(article, ids={"pmid": "12"}, fields=article.fields | main),
    ]


def read_rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


@pytest.mark.parametrize("name", ["out.csv", "out.tsv"])
def test_a_table_has_a_row_for_each_mention(results, tmp_path, name):
    write_output(results, tmp_path / name)
    first, second = read_rows(tmp_path / name)
    expected = {"id": "a/b.txt", "pmid": "12", "text": "Li-\r\nma", "place_lat": "-12.04"}
    assert expected.items() <= first.items()
    assert (first["score"], first["input_score"], first["main_rank"]) == ("0.9", "3", "1")
    assert (second["text"], second["place_name"], second["main_rank"]) == ("Xyzzy", "", "")


def test_a_table_with_no_mention_has_its_header(results, tmp_path):
    write_output(results[:1], tmp_path / "none.csv")
    write_output(results, tmp_path / "some.csv")
    assert (tmp_path / "some.csv").read_text().startswith((tmp_path / "none.csv").read_text())
    assert "place_lat" in (tmp_path / "none.csv").read_text()


def test_rows_that_come_back_replace_an_earlier_answer(lima, tmp_path):
    kept = {"place_name": "Peru", "id": "x", "place": "a farm"}
    write_output([Result(None, {"place": lima}, kept)], tmp_path / "out.tsv")
    (row,) = read_rows(tmp_path / "out.tsv")
    assert list(row.items())[:3] == [("place_name", "Lima"), ("id", "x"), ("place", "a farm")]


def test_a_post_without_an_answer_keeps_its_best_candidate(lima, tmp_path):
    fields = {"place": None, "place_score": None, "candidates": [{"place": lima, "score": 0.1}]}
    write_output([Result(1, fields), Result(2, fields | {"candidates": []})], tmp_path / "o.csv")
    rows = read_rows(tmp_path / "o.csv")
    assert [(r["place_name"], r["candidate_name"]) for r in rows] == [("", "Lima"), ("", "")]


def through_csv(text):
    file = io.BytesIO()
    write_delimited([Result(text, {"place": None}, {f"{text}!": 1})], file, ",")
    header, row = csv.reader(io.StringIO(file.getvalue().decode(), newline=""))
    return header[1], row[0]


@pytest.mark.parametrize("text", ["=1+1", "+SUM(A1)", "-2+3", "@me", "\t=1", "\r=1", " =1"])
def test_a_formula_stays_text(text):
    assert through_csv(text) == (f"'{text}!", f"'{text}")


@given(st.text() | st.sampled_from(["-12.5", "+3", "-", "-1e-3", "a\rb"]))
def test_any_cell_comes_back_whole(text):
    cell = through_csv(text)[1]
    assert cell in (text, f"'{text}") and not cell.startswith(("=", "@"))
    assert cell == text or text not in ("-12.5", "+3", "-", "-1e-3", "a\rb")


def test_parquet_has_the_same_types_whatever_it_holds(results, tmp_path):
    write_output(results, tmp_path / "some.parquet")
    write_output(results[:1], tmp_path / "none.parquet")
    table = pq.read_table(tmp_path / "some.parquet")
    assert table.schema == pq.read_schema(tmp_path / "none.parquet")
    assert table["place_geonameid"].to_pylist() == [3936456, None]
    assert table["input_score"].to_pylist() == ["3", "3"]


def test_geojson_puts_longitude_first(results, tmp_path):
    write_output(results, tmp_path / "out.geojson")
    point, nowhere = json.loads((tmp_path / "out.geojson").read_bytes())["features"]
    assert point["geometry"] == {"type": "Point", "coordinates": [-77.03, -12.04]}
    assert (nowhere["geometry"], nowhere["properties"]["text"]) == (None, "Xyzzy")


def test_docbin_keeps_spans_places_and_ids(results, lima, tmp_path):
    post = Result(3, {"place": lima, "place_score": 0.9, "candidates": []}, text="hola")
    write_output([*results, post], tmp_path / "out.spacy")
    _, doc, located = DocBin().from_disk(tmp_path / "out.spacy").get_docs(Vocab())
    span = doc.spans["toponyms"][0]
    assert (doc.text, doc.user_data["id"], doc.user_data["pmid"]) == (TEXT, "a/b.txt", "12")
    assert (span._.place.name, span._.toponym_score, doc.ents[0].kb_id_) == ("Lima", 0.9, "3936456")
    assert (located.text, located._.place.name) == ("hola", "Lima")


def test_corrected_brat_converts_back(results, tmp_path):
    write_output(results, tmp_path / "out.brat")
    ann = tmp_path / "out.brat" / "000002_b_txt.ann"
    ann.write_text(ann.read_text().replace("3936456", "42"))
    empty, gold = read_corpus(tmp_path / "out.brat")
    assert (empty.mentions, gold.text) == ((), TEXT)
    assert [(gold.text[m.start : m.end], m.geonameid, m.point) for m in gold.mentions] == [
        ("Li-\r\nma", 42, (-12.04, -77.03)),
        ("Xyzzy", None, None),
    ]
    with pytest.raises(ValueError, match="exists"):
        write_output(results, tmp_path / "out.brat")
    assert "42" in ann.read_text()


@pytest.mark.parametrize("extension", FORMATS)
def test_every_format_takes_no_results(tmp_path, extension):
    write_output([], tmp_path / f"out.{extension}")
    assert [path.name for path in tmp_path.iterdir()] == [f"out.{extension}"]


@pytest.mark.parametrize("extension", ["jsonl", "tsv", "parquet", "html"])
def test_a_failed_run_leaves_the_old_output(results, tmp_path, extension):
    def failing():
        yield from results
        raise OSError("no more")

    (path := tmp_path / f"out.{extension}").write_text("old")
    with pytest.raises(OSError, match="no more"):
        write_output(failing(), path)
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


def test_gz_compresses_any_file(results, tmp_path):
    write_output(results, tmp_path / "OUT.JSONL.GZ")
    lines = gzip.decompress((tmp_path / "OUT.JSONL.GZ").read_bytes()).splitlines()
    assert json.loads(lines[0]) == {"id": 7, "score": "half \ud83d", "toponyms": []}


def test_a_pipe_is_written_to_and_not_replaced(results, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_output(results, pipe, "tsv")
    assert os.read(reader, 3) == b"id\t" and pipe.is_fifo()
    os.close(reader)


def test_two_runs_cannot_share_an_output(results, tmp_path):
    with Output(tmp_path / "out.csv").claim(), pytest.raises(ValueError, match="Another run"):
        write_output(results, tmp_path / "out.csv")


def test_displacy_links_to_geonames_and_escapes_the_text(nlp):
    html = render(nlp("<b>Rabies</b> persists in Tanzania."), jupyter=False)
    assert 'href="https://www.geonames.org/149590"' in html and "<b>" not in html
