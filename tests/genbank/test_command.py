import csv
import gzip
import io
import json
import re
import shlex

import pytest

import spacy_geo

PLACE_COLUMNS = [
    f"place_{name}"
    for name in (
        *("name", "geonameid", "kind", "country", "admin1", "admin2", "lat", "lon"),
        *("uncertainty_km", "score", "source", "evidence"),
    )
]
FLAT = """\
LOCUS       MN000001                  12 bp    RNA     linear   VRL 01-JAN-2020
DEFINITION  Rift Valley fever virus isolate KE-11 segment S.
ACCESSION   MN000001
VERSION     MN000001.1
REFERENCE   1  (bases 1 to 12)
  TITLE     A survey
  JOURNAL   J. Ex. 1, 1 (2020)
   PUBMED   31000001
FEATURES             Location/Qualifiers
     source          1..12
                     /organism="Rift Valley fever virus"
                     /isolate="KE-11"
                     /country="Kenya: a goat farm by the road from the lake to the
                     hills, Naivasha"
     CDS             1..12
                     /note="Malindi"
ORIGIN
        1 acgtacgtac gt
//
"""
GBSEQ = """<?xml version="1.0"?>
<GBSet><GBSeq><GBSeq_primary-accession>MN000001</GBSeq_primary-accession>
<GBSeq_references><GBReference><GBReference_pubmed>31000001</GBReference_pubmed></GBReference>
</GBSeq_references><GBSeq_feature-table><GBFeature><GBFeature_key>source</GBFeature_key>
<GBFeature_quals><GBQualifier><GBQualifier_name>geo_loc_name</GBQualifier_name>
<GBQualifier_value>Kenya: Naivasha</GBQualifier_value></GBQualifier></GBFeature_quals>
</GBFeature></GBSeq_feature-table></GBSeq></GBSet>"""
ATTRIBUTES = [{"name": "geo_loc_name", "value": "Kenya: Naivasha"}]
FILES = {
    "flat.gb": FLAT,
    "windows.gb": "\ufeff" + FLAT.replace("\n", "\r\n"),
    "gbseq.xml": GBSEQ,
    "insdseq.xml": GBSEQ.replace("GB", "INSD"),
    "virus.csv": "Accession,Org_location,Geo_Location,Country,USA\nMN1,USA,Kenya: Naivasha,Kenya,",
    "SraRunTable.txt": 'Run,geo_loc_name\nSRR1,"Kenya:Nakuru\\, Naivasha"',
    "ena.tsv": "run_accession\tlocation\tcountry\nERR1\t0.72 S 36.43 E\tKenya",
    "ena_point.csv": "run_accession;lat;lon;country\nERR1;-0,72;36,43;Kenya",
    "nextstrain.tsv": "strain\tcountry\tdivision\tlocation\nK\tKenya\tKenya\tNaivasha",
    "data_report.jsonl": json.dumps({"location": {"geographicLocation": "Kenya: Naivasha"}}),
    "assembly.jsonl": json.dumps({"assemblyInfo": {"biosample": {"attributes": ATTRIBUTES}}}),
}


def table(text):
    return list(csv.DictReader(io.StringIO(text, newline=""), delimiter="\t"))


@pytest.fixture
def write(tmp_path):
    def save(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize("name", FILES)
def test_record_formats(cli, write, name):
    status, out, _ = cli("genbank", write(name, FILES[name]))
    (row,) = table(out)
    assert (status, row["place_name"], row["place_country"]) == (0, "Naivasha", "KE")
    assert list(row)[-12:] == PLACE_COLUMNS
    if name.endswith((".gb", ".xml")):
        assert (row["accession"], row["pubmed"]) == ("MN000001", "31000001")


def test_every_row_and_column_comes_back_in_order(cli, tmp_path):
    lines = ["Note\tcountry\tNote", 'a 5" tick\tPeru\t 007 ', "b\tmissing\t", "b\tmissing\t"]
    path = tmp_path / "records.tsv.gz"
    path.write_bytes(gzip.compress("\n".join(lines).encode()))
    _, out, _ = cli("genbank", path)
    rows = list(csv.reader(io.StringIO(out), delimiter="\t"))
    assert rows[0] == ["Note", "country", "Note (2)", *PLACE_COLUMNS]
    assert [row[:3] for row in rows[1:]] == [line.split("\t") for line in lines[1:]]
    again = tmp_path / "again.tsv"
    again.write_text(out)
    assert cli("genbank", again)[1] == out


def test_bad_records_are_named_and_cost_no_other(cli, write, tmp_path):
    write("a.gb", FLAT.replace("//\n", "") + FLAT.replace("MN000001", "MN000002"))
    write("b.jsonl", '{"country": "Peru"\n' + json.dumps({"country": "Peru: " + "x" * 2000}))
    write("c.xml", GBSEQ[:-20])
    write("notes.md", "Nothing here")
    status, out, err = cli("genbank", tmp_path)
    assert status == 1
    assert [(row["accession"], row["place_name"]) for row in table(out)] == [
        ("MN000001", ""),
        ("MN000002", "Naivasha"),
        ("", ""),
    ]
    for cause in ("a.gb, line 1: record MN000001", "b.jsonl, line 1", "limit of 1,000", "c.xml"):
        assert cause in err


def test_a_table_with_no_known_column_asks_for_one(cli, write):
    path = write("own.csv", "tube,where\n1,Kenya: Naivasha")
    status, out, err = cli("genbank", path)
    assert (status, out) == (1, "")
    assert "own.csv" in err and "--location-column" in err
    assert (
        table(cli("genbank", path, "--location-column", "Where")[1])[0]["place_name"] == "Naivasha"
    )


def test_the_input_is_never_overwritten(cli, write):
    path = write("records.tsv", "country\nPeru\n")
    assert cli("genbank", path, "-o", path)[0] == 1
    assert path.read_text() == "country\nPeru\n"


def test_the_summary_lists_gaps_by_their_number_of_records(cli, write, tmp_path):
    rows = ["Peru: Zzyx,,11111111", *["Peru: Qqwy,,22222222"] * 2, "China,A/duck/Hunan/1/2013,"]
    path = write("records.csv", "\n".join(["country,strain,pubmed", *rows]))
    _, _, err = cli("genbank", path, "--summary", tmp_path / "summary.txt")
    assert "4 records: 4 have a place, and 1 became more precise." in err
    listed = re.findall(r"^ +(\d)  (.*)", err, re.MULTILINE)
    assert listed == [
        ("2", "Peru: Qqwy"),
        ("1", "Peru: Zzyx"),
        ("2", "22222222"),
        ("1", "11111111"),
    ]
    assert (tmp_path / "summary.txt").read_text() == err


def test_threshold_falls_back_on_the_country():
    (row,) = spacy_geo.locate_records([{"country": "USA: Springfield"}], threshold=0.8)
    assert row["place_name"] == "United States"


def test_corrections_override_everything(write):
    corrections = write(
        "corrections.csv",
        "accession,geo_loc_name,place,geonameid,lat,lon\n"
        "MN000001.1,,Uganda: Entebbe,,,\n"
        ",kenya: zzyx,Naivasha,,,\n"
        ",Kenya: Qqwy,Top Farm,,-0.7,36.4\n"
        "MN000004,,,191245,,\n"
        "MN000005,,none,,,\n"
        "MN000006,,Kenya: Wwwxq,,,\n"
        "MN000099,,Peru,,,\n",
    )
    strings = ["Kenya: Zzyx", "Kenya: Zzyx", "Kenya: Qqwy", "Kenya", "Kenya", "Kenya"]
    records = [{"accession": f"MN{i:06}", "country": s} for i, s in enumerate(strings, start=1)]
    located = spacy_geo.locate_records(records, corrections=corrections)
    rows = list(located)
    names = [row["place_name"] for row in rows]
    assert names == ["Entebbe", "Naivasha", "Top Farm", "Kisumu", None, "Kenya"]
    assert (rows[2]["place_lat"], rows[2]["place_admin1"]) == (-0.7, "Nakuru County")
    assert (rows[0]["place_source"], rows[0]["place_score"]) == ("correction", 1.0)
    problems = [(problem.where[-6:], problem.is_notice) for problem in located.summary.problems]
    assert problems == [("line 7", False), ("line 8", True)]
    assert not located.summary.unresolved


def test_nextstrain_names_match_lat_longs_and_tell_namesakes_apart(cli, write, tmp_path):
    strings = ["USA: Paris, TX", "USA: Paris, TN", "Brazil: Amazonas", "Peru: Amazonas", "Peru"]
    rows = [f"{text}\t\t" for text in strings] + ["USA\tTX\t33.67 N 95.56 W"]
    path = write("metadata.tsv", "\n".join(["country\tdivision\tlat_lon", *rows]))
    assert cli("genbank", path, "--nextstrain", "-o", tmp_path / "out" / "metadata.tsv")[0] == 0
    rows = table((tmp_path / "out" / "metadata.tsv").read_text())
    lines = [line.split("\t") for line in (tmp_path / "out/lat_longs.tsv").read_text().splitlines()]
    used = {(key, row[key]) for row in rows for key in ("division", "location") if row[key]}
    assert sorted((key, name) for key, name, _, _ in lines) == sorted(used)
    locations = [row["location"] for row in rows]
    assert locations == ["Paris (Texas)", "Paris (Tennessee)", "", "", "", "Paris (Texas)"]
    assert len({row["division"] for row in rows[:4]}) == 4
    assert ["location", "Paris (Texas)", rows[0]["place_lat"], rows[0]["place_lon"]] in lines
    assert rows[5]["input_division"] == "TX"


@pytest.mark.parametrize("name", ["out.geojson", "out.html", "out.jsonl"])
def test_other_outputs(cli, write, tmp_path, name):
    assert cli("genbank", write("a.gb", FLAT), "-o", tmp_path / name)[0] == 0
    text = (tmp_path / name).read_text("utf-8")
    assert "MN000001" in text and "Naivasha" in text


def test_the_examples_in_the_docs(cli, root, tmp_path, monkeypatch, capsysbinary):
    (tmp_path / "assets").symlink_to(root / "assets")
    monkeypatch.chdir(tmp_path)
    page = (root / "docs" / "genbank.md").read_text("utf-8")
    blocks = re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL)
    printed = ""
    for language, code in blocks:
        if language == "sh":
            for line in code.replace("\\\n", "").splitlines():
                status, _, printed = cli(*shlex.split(line)[1:])
                assert status == 0
        elif language == "python":
            exec(code, {})
            printed = capsysbinary.readouterr().out.decode()
        elif language == "text":
            assert printed == code
    assert {"sh", "python", "text"} <= {language for language, _ in blocks}
