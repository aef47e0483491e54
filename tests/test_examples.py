"""The commands of the README and of the pages on training and gazetteers, on small files."""

import re
import shutil
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow
RECORD = """LOCUS       XX000001                   4 bp    RNA     linear   VRL 01-JAN-2020
ACCESSION   XX000001
FEATURES             Location/Qualifiers
     source          1..4
                     /geo_loc_name="Kenya: Kisumu"
ORIGIN
        1 acgt
//
"""


@pytest.fixture
def page(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("articles").mkdir()
    shutil.copy(root / "assets/article.txt", ".")
    return lambda name: (root / name).read_text("utf-8")


def commands(text, holding):
    (block,) = (block for block in re.findall(r"```sh\n(.*?)```", text, re.S) if holding in block)
    return block.replace("\\\n", "").splitlines()


def test_the_readmes_commands_for_a_users_files(page, run_line):
    Path("records.gb").write_text(RECORD)
    Path("export.nbib").write_text("PMID- 1\nTI  - Rabies in Tanzania\n")
    Path("posts.csv").write_text("tweet\nselamat pagi semua jangan lupa sarapan ya\n")
    for line in re.findall(r"\| `(spacy-geo [^`]*)` \|", page("README.md")):
        run_line(line)
    outputs = {"places.tsv": "Kisumu County", "report.html": "Tanzania", "located.csv": "Indonesia"}
    assert all(value in Path(name).read_text("utf-8") for name, value in outputs.items())


def test_fine_tuning(root, page, run_line, monkeypatch):
    pytest.importorskip("spacy_transformers", reason="needs the train extra")
    monkeypatch.setenv("SPACY_CONFIG_OVERRIDES", "--training.max_steps 1")
    for part in ("train", "dev"):
        run_line(
            f"spacy-geo convert '{root}/assets/demo/semeval2019-task12/{part}' -o {part}.spacy"
        )
    outputs = list(map(run_line, commands(page("docs/training.md"), "spacy-geo restore")))
    assert '"text": "Ipoh"' in outputs[-1]


def test_searching_and_building_a_gazetteer(page, run_line, monkeypatch):
    text = page("docs/gazetteers.md")
    assert "Illinois" in run_line(*commands(text, "gazetteer search"))
    monkeypatch.setattr("spacy_geo.gazetteer.build.add_default_sources", lambda *args: [])
    town = "1\tIpoh\tIpoh\t\t4.6\t101.1\tP\tPPL\tMY\t\t07\t\t\t\t9\t\t0\tUTC\t2020-01-01\n"
    for name, rows in {
        "allCountries": town,
        "alternateNamesV2": "1\t1\tzh\t怡保\t\t\t\t\t\t\n",
    }.items():
        with zipfile.ZipFile(f"{name}.zip", "w") as archive:
            archive.writestr(f"{name}.txt", rows)
    Path("admin1CodesASCII.txt").write_text("MY.07\tPerak\tPerak\t2\n")
    Path("admin2Codes.txt").write_text("MY.07.1\tKinta\tKinta\t3\n")
    Path("sites.csv").write_text("name,lat,lon\nSiliguri,26.7,88.4\n")
    shutil.move("article.txt", "articles")
    outputs = list(map(run_line, commands(text, "gazetteer build")))
    assert '"geonameid": 1, "name": "Ipoh"' in outputs[-1]
