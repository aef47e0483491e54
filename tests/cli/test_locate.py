import gzip
import json
import re
import shutil

import pytest

ROWS = [
    {"text": "selamat pagi semua, jangan lupa sarapan ya", "who": "ani", "home": ""},
    {"text": "so tired today <script>", "who": "bo", "home": "Leeds, England"},
    {"text": "macet lagi di Bandung", "who": "ani", "home": None},
    {"text": " ", "who": "cy", "home": None},
]


def write_lines(path, rows):
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path


@pytest.fixture
def locate(cli, tmp_path):
    def run(*options, rows=ROWS):
        code, out, err = cli("locate", write_lines(tmp_path / "posts.jsonl", rows), *options)
        assert code == 0, err
        return [json.loads(line) for line in out.splitlines()]

    return run


def test_posts_are_pooled_by_a_column_and_weighed_with_the_profile(locate):
    rows = locate("--by", "who", "--profile-column", "home", "--threshold", 0.3)
    assert [(row["id"], row["posts"]) for row in rows] == [("ani", 2), ("bo", 1), ("cy", 1)]
    assert [row["place"] and row["place"]["name"] for row in rows] == ["Bandung", "Leeds", None]


def test_a_summary_accounts_for_every_post_at_each_level(locate):
    rows = locate("--summary", "--prior", "ID,GB")
    totals = {row["place"]["country"]: row["posts"] for row in rows if row["level"] == "country"}
    assert list(totals) == ["ID", "GB"] and sum(totals.values()) == pytest.approx(3, abs=1e-3)
    for level, posts in (("admin1", 3), ("city", 3), ("blank", 1)):
        own = [row["posts"] for row in rows if row["level"] == level]
        assert sum(own) == pytest.approx(posts, abs=0.02)


def test_explain_writes_heat_maps_and_names_what_it_leaves_out(locate, tmp_path):
    locate("--explain", "-o", tmp_path / "why.html", rows=[*ROWS, {"text": "word " * 200}])
    page = (tmp_path / "why.html").read_text()
    assert page.count("<table") == 3 and "<script" not in page and "the limit is 150" in page


@pytest.mark.parametrize(
    "options",
    [("--prior", "ID=0.5,MY"), ("--explain", "--summary"), ("--summary", "--keep", "who")],
)
def test_options_that_cannot_work_are_refused(cli, options):
    assert cli("locate", "-", *options)[0] == 2


def test_convert_joins_texts_with_labels_and_reads_both_api_versions(cli, tmp_path):
    point = {"type": "Point", "coordinates": [106.8, -6.2]}
    texts = [
        {"id_str": "1", "text": "labelled apart", "user": {"id_str": "7", "location": "Lima"}},
        {"id_str": "2", "text": "version one", "coordinates": point},
        {
            "data": [
                {"id": "3", "text": "version two", "author_id": "8", "geo": {"coordinates": point}}
            ]
        },
        {"id_str": "4", "text": "no point"},
        {"id_str": "5", "text": "off the map", "lat": 99, "lon": 0},
    ]
    label = {"tweet_latitude": "-12.0", "tweet_longitude": "-77.0", "tweet_city": "lima-15-pe"}
    labels = [{"tweet_id": number, **label} for number in (1, 6)]
    files = (
        write_lines(tmp_path / "texts.json", texts),
        write_lines(tmp_path / "labels.json", labels),
    )
    code, _, err = cli("convert", *files, "-o", tmp_path / "out.jsonl.gz")
    rows = list(
        map(json.loads, gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes()).splitlines())
    )
    assert [(row["lat"], row["lon"]) for row in rows] == [(-12, -77), (-6.2, 106.8), (-6.2, 106.8)]
    assert (rows[0]["city"], rows[0]["author"], rows[0]["profile_location"]) == (
        "lima-15-pe",
        "7",
        "Lima",
    )
    assert code == 1 and "texts.json, record 5: latitude" in err
    assert "1 posts without an exact point" in err and "1 labels without a text" in err


def test_shares_of_posts_keep_each_author_on_one_side(cli, tmp_path):
    rows = [{"text": f"{i}", "lat": i, "lon": 0, "author": f"a{i % 10}"} for i in range(30)]
    halves = []
    for share in ("0-50", "50-100"):
        cli(
            "convert",
            write_lines(tmp_path / "all.jsonl", rows),
            "--share",
            share,
            "-o",
            tmp_path / "half.jsonl",
        )
        halves.append([json.loads(line)["author"] for line in (tmp_path / "half.jsonl").open()])
    assert len(halves[0]) + len(halves[1]) == 30 and not set(halves[0]) & set(halves[1])


def test_the_examples_of_the_docs_do_what_they_say(cli, root, tmp_path, monkeypatch, capsysbinary):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(root / "assets/demo/posts", "assets/demo/posts")
    text = (root / "docs/posts.md").read_text("utf-8")
    examples = re.findall(r"```python\n(.*?)```\n\n```text\n(.*?)```", text, re.DOTALL)
    assert len(examples) == text.count("```python") > 0
    for code, output in examples:
        exec(code, {})
        assert capsysbinary.readouterr().out.decode() == output
    commands = re.findall(r"^spacy-geo (locate .*)$", text, re.MULTILINE)
    assert {cli(*command.split())[0] for command in commands} == {0}
