import gzip
import io
import json
import re
import shlex
import shutil
import sys

import pytest

from spacy_geo.readers import text as text_reader


def rows(out):
    return [json.loads(line) for line in out.split("\n") if line]


def test_offsets_count_the_files_own_characters(cli, tmp_path):
    text = "Résumé\r\n\r\nRabies persists in Tanzania."
    (tmp_path / "a.txt").write_bytes(text.encode())
    code, out, _ = cli("places", tmp_path / "a.txt")
    ((toponym,),) = [row["toponyms"] for row in rows(out)]
    assert list(toponym)[:6] == ["text", "start", "end", "score", "place", "place_score"]
    assert (code, text[toponym["start"] : toponym["end"]]) == (0, "Tanzania")
    assert toponym["place"]["country"] == "TZ"


@pytest.mark.parametrize(("options", "count"), [((), 1), (("--input-format", "jsonl"), 2)])
def test_stdin_is_one_text_unless_told_otherwise(cli, monkeypatch, options, count):
    data = io.BytesIO(b'{"text": "hola"}\n{"text": ""}\n')
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(data))
    _, out, _ = cli("locate", "-", *options)
    assert [list(row) for row in rows(out)] == [
        ["id", "place", "place_score", "candidates"]
    ] * count


def test_bad_records_are_named_and_the_rest_go_on(cli, tmp_path):
    lines = [
        '\ufeff{"Key": 7, "body": "Measles in Samoa \\ud83d", "lang": "en\\ud83d"}',
        "",
        "{broken",
        '{"Key": 8}',
        '{"Key": 9, "body": 5}',
        '{"Key": 10, "body": null}',
    ]
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    (tmp_path / "b.txt").write_bytes("Perú".encode("latin-1"))
    inputs = [tmp_path / name for name in ("missing.txt", "b.txt", "a.jsonl.gz")]
    code, out, err = cli(
        "places", *inputs, "--text-column", "body", "--id-column", "key", "--keep", "lang"
    )
    assert [(r["id"], r["lang"], len(r["toponyms"])) for r in rows(out)] == [
        (7, "en\ud83d", 1),
        (10, None, 0),
    ]
    assert code == 1 and err.count("error: ") == 5
    assert all(
        part in err for part in ("missing.txt", "b.txt: not UTF-8", "line 3", "--text-column")
    )


ARTICLE = """<article><front><article-meta><article-id pub-id-type="pmid">12</article-id>
<aff>Institute of Virology, Oslo, Norway</aff></article-meta></front>
<body><sec><title>Methods</title><p>We netted bats in Kisumu, Kenya. RNA was extracted with a kit
(Qiagen, Hilden, Germany).</p></sec></body></article>"""


def test_an_article_keeps_its_ids_sections_suppliers_and_main_places(cli, tmp_path):
    (path := tmp_path / "a.nxml").write_text(ARTICLE)
    (row,) = rows(cli("places", path)[1])
    found = {toponym["text"]: toponym for toponym in row["toponyms"]}
    assert (row["pmid"], found["Kenya"]["section"]) == ("12", "Methods")
    assert found["Kenya"]["sentence"] == "We netted bats in Kisumu, Kenya."
    assert (found["Kenya"]["supplier"], found["Germany"]["supplier"]) == (False, True)
    assert {main["place"]["country"] for main in row["main_places"]} == {"KE"}
    assert "Norway" not in found and "Norway" in cli("places", path, "--references")[1]


@pytest.mark.parametrize("page", ["command-line", "outputs", "scale"])
def test_the_examples_of_the_docs_run(cli, root, tmp_path, monkeypatch, page):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(root / "assets", "assets")
    text = (root / "docs" / f"{page}.md").read_text("utf-8")
    commands = re.findall(r"^spacy-geo (.*)$", text, re.MULTILINE)
    assert commands
    for command in commands:
        if "--scheduler" not in command:
            code, _, err = cli(*shlex.split(command))
            assert code == 0, err
    for code in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        if "SLURMCluster" not in code:  # the tests of the cluster run that one
            exec(code, {"__name__": "__main__"})


def test_a_mistyped_input_leaves_the_old_output(cli, tmp_path):
    (old := tmp_path / "out.csv").write_text("old")
    code, _, err = cli("places", tmp_path / "missing.txt", "-o", old)
    assert (code, old.read_text(), list(tmp_path.iterdir())) == (1, "old", [old])
    assert "stays as it was" in err


def test_progress_has_the_rate_and_the_time_left(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_geo.cli.run._QUIET_SECONDS", 0)
    (tmp_path / "a.jsonl").write_text(f'{{"text": "", "more": "{"x" * 999}"}}\n' * 1024)
    err = cli("places", tmp_path / "a.jsonl")[2]
    assert re.match(r"5\d%: 512 documents, [\d,.]+/s, [\d:]+ so far, [\d:]+ left\n", err)


def test_unknown_files_in_a_folder_get_one_notice(cli, tmp_path):
    for name in ("a.txt", "b.png", "c.png"):
        (tmp_path / name).write_text("Peru")
    code, out, err = cli("places", tmp_path, "-o", tmp_path / "out" / "found.jsonl")
    assert (code, out, err.count("skipped 2")) == (0, "", 1)
    assert len(rows((tmp_path / "out" / "found.jsonl").read_text())) == 1


def test_a_document_past_the_limit_is_refused(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(text_reader, "MAX_BYTES", 3)
    (tmp_path / "a.txt").write_text("Peru")
    code, out, err = cli("places", tmp_path / "a.txt")
    assert (code, out) == (1, "") and "limit" in err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "out.docx"], "extension"),
        (["--output-format", "brat"], "Name it with -o"),
        (["-o", "a.jsonl"], "an input too"),
        (["--model", "nowhere"], "nowhere"),
        (["--gazetteer", "none.sqlite"], "gazetteer build"),
        (["--country", "Peru"], "alpha-2"),
        (["--input-format", "doc"], "Choose from"),
    ],
)
def test_wrong_options_get_a_message(cli, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.jsonl").write_text('{"text": "Cases rose in Peru."}\n')
    code, _, err = cli("places", "a.jsonl", *options)
    assert code == 1 and message in err
    assert [path.name for path in tmp_path.iterdir()] == ["a.jsonl"]


def test_search_shows_the_candidates(cli):
    _, out, err = cli("gazetteer", "search", "Springfield", "--limit", 3)
    assert len(rows(out)) == 3 and "more" in err


def test_evaluate_scores_detection_resolution_and_both(cli, root):
    corpus = root / "assets/demo/lgl/lgl.xml"
    scores = json.loads(cli("evaluate", corpus, "--train", corpus)[1])
    assert scores["detection"]["strict_micro_f"] > 0.8 and scores["end_to_end"]["f"] > 0.7
    assert (scores["resolution"]["ids_held"], scores["resolution"]["unseen_mentions"]) == (1, 0)
