import json
import sqlite3
import zipfile

import pytest

import spacy_geo
from spacy_geo.gazetteer import build
from spacy_geo.gazetteer.records import Division, Site
from spacy_geo.gazetteer.store import Gazetteer

SITES = "name,lat,lon,aliases\nKifaru Camp,-0.2,34.9,KFC-2|Old Kifaru\n"


def dump_row(key, name, code, aliases="", admin2="", lat="-0.3"):
    cells = [key, name, name, aliases, lat, "35", *code.split("."), "KE", "", "26", admin2]
    return "\t".join([*cells, "", "", "0", "", "0", "UTC", "2020-01-01"]) + "\n"


@pytest.fixture(autouse=True)
def small_default_sources(monkeypatch):
    def add(writer, progress):
        point = {"country": "KE", "lat": -0.1, "lon": 34.75, "uncertainty_km": 5.0}
        sites = [
            Site(geonameid=1, name="Kenya", kind="country", codes=["KE"], **point),
            Site(geonameid=2, name="Kisumu", kind="city", admin1_key="KE.26", **point),
        ]
        writer.add_divisions([Division("KE.26", "Kisumu County", "KE-17")])
        writer.add_sites(sites)
        return sites

    monkeypatch.setattr(build, "add_default_sources", add)


@pytest.fixture
def built(tmp_path, cli):
    def run(files):
        for name, text in files.items():
            if text is not None:
                (tmp_path / name).write_text(text, encoding="utf-8", newline="")
        output = tmp_path / "own.sqlite"
        code, _, err = cli("gazetteer", "build", *(tmp_path / n for n in files), "-o", output)
        return code, err, Gazetteer(output) if output.exists() else None

    return run


def test_dump_files_are_told_apart_and_joined(tmp_path, built):
    with zipfile.ZipFile(tmp_path / "KE.zip", "w") as archive:
        archive.writestr("readme.txt", "about")
        archive.writestr(
            "KE.txt",
            dump_row("10", "Mto Mdogo", "H.STM", "Little River", "7")
            + dump_row("11", "Nyando", "A.ADM2", admin2="8")
            + dump_row("2", "Kisumo", "P.PPL"),
        )
    alternates = "1\t10\ten\tBrook\t\t\t\t\t\t\n2\t10\tlink\tsomewhere\t\t\t\t\t\t\n"
    admin2 = "KE.26.7\tMuhoroni\tMuhoroni\t12\n"
    code, _, found = built({"alt.txt": alternates, "KE.zip": None, "admin2Codes.txt": admin2})
    (river,) = found.lookup("Brook")
    assert (code, river.kind, river.admin1, river.admin2) == (
        0,
        "feature",
        "Kisumu County",
        "Muhoroni",
    )
    assert found.lookup("Little River")[0].id == 10 and not found.lookup("somewhere")
    assert found.get(11).admin2 == "Nyando"
    assert (found.get(2).name, found.get(2).lat) == ("Kisumu", -0.3)


def test_a_bad_row_is_named_and_costs_no_other(built):
    rows = dump_row("10", "Good", "P.PPL") + dump_row("11", "Bad", "P.PPL", lat="99") + "cut\n"
    code, err, found = built({"KE.txt": rows, "sites.csv": SITES + "Nowhere,x,1,\n"})
    assert code == 1
    assert all(part in err for part in ("KE.txt, line 2", "KE.txt, line 3", "sites.csv, line 3"))
    assert found.lookup("Good") and found.lookup("Kifaru Camp")


@pytest.mark.parametrize(
    "text",
    [
        SITES,
        "\ufeffOur sites\r\n\r\nSite;Latitude;Longitude;Aliases\r\n"
        ";;;\r\nKifaru Camp;-0,2;34,9;Old Kifaru\r\n",
        "LON\tLAT\tNAME\talternate_names\tcountry\n34.9\t-0.2\t Kifaru Camp \tOld Kifaru\tkenya",
    ],
)
def test_a_table_is_read_however_it_was_saved(built, text):
    code, _, found = built({"sites.csv": text})
    place = found.lookup("Old Kifaru")[0].place
    assert (code, place.name, place.lat, place.lon) == (0, "Kifaru Camp", -0.2, 34.9)
    assert (place.geonameid, place.country, place.admin1) == (None, "KE", "Kisumu County")


def test_a_failed_build_leaves_the_old_file(built, tmp_path):
    built({"sites.csv": SITES})
    code, err, found = built({"other.csv": "a,b\n1,2\n"})
    assert code == 1 and "name, lat, lon" in err and found.lookup("Kifaru Camp")
    assert not list(tmp_path.glob(".*"))


def test_a_saved_pipeline_says_which_gazetteer_it_misses(built, tmp_path, annotate):
    path = built({"sites.csv": SITES})[2].path
    config = {"components.geocode.gazetteer": str(path)}
    spacy_geo.load(exclude=["toponym", "geolocate"], config=config).to_disk(tmp_path / "nlp")
    moved = path.rename(tmp_path / "moved.sqlite")
    gold = annotate("Ticks from [Kifaru Camp], [Kenya].")
    nlp = spacy_geo.load(tmp_path / "nlp")
    with pytest.raises(FileNotFoundError, match=r"own\.sqlite.*sites\.csv"):
        nlp(gold.to_doc(nlp))
    nlp = spacy_geo.load(tmp_path / "nlp", config={"components.geocode.gazetteer": str(moved)})
    doc = nlp(gold.to_doc(nlp))
    assert doc.spans["toponyms"][0]._.place.name == "Kifaru Camp"


def test_other_files_and_newer_formats_are_refused(built, tmp_path):
    path = built({"sites.csv": SITES})[2].path
    with pytest.raises(ValueError, match="not a spacy-geo gazetteer"):
        Gazetteer(tmp_path / "sites.csv")
    with sqlite3.connect(path) as db:
        db.execute("UPDATE meta SET json = ?", [json.dumps({"format_version": 99})])
    with pytest.raises(ValueError, match="Upgrade"):
        Gazetteer(path)
