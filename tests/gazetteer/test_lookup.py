import pickle
import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_geo.gazetteer.phrases import PhraseMatcher
from spacy_geo.gazetteer.records import Match
from spacy_geo.gazetteer.store import Gazetteer


@pytest.mark.parametrize(
    ("written", "name", "kind"),
    [
        ("SAO PAULO", "São Paulo", "city"),
        ("lodz", "Łódź", "city"),
        ("Mozam-\nbique", "Mozambique", "country"),
        ("Viet Nam", "Vietnam", "country"),
        ("U.K.", "United Kingdom", "country"),
        ("Calif.", "California", "admin1"),
        ("TX", "Texas", "admin1"),
        ("Cook Co.", "Cook County", "admin2"),
        ("Saint Louis", "St. Louis", "city"),
        ("S. Korea", "South Korea", "country"),
        ("Sachsen", "Saxony", "admin1"),
        ("Province of Hubei", "Hubei", "admin1"),
        ("Omsk Oblast", "Omsk Oblast", "admin1"),
        ("Zaire", "Democratic Republic of the Congo", "country"),
        ("Burma", "Myanmar", "country"),
        ("Kenyans", "Kenya", "country"),
        ("northern Thailand", "Thailand", "country"),
        ("Kenya's", "Kenya", "country"),
        ("the Black Sea", "Black Sea", "feature"),
        ("Philadelpiha", "Philadelphia", "city"),
        ("Москва", "Moscow", "city"),
    ],
)
def test_a_name_is_found_as_people_write_it(gazetteer, written, name, kind):
    assert (name, kind) in [(entry.name, entry.kind) for entry in gazetteer.lookup(written)]


def test_typos_are_tried_only_when_nothing_matches(gazetteer):
    assert Match.TYPO not in {entry.match for entry in gazetteer.lookup("Zambia")}
    assert gazetteer.lookup("Vrellkantoq") == ()


def test_a_place_has_its_divisions(gazetteer):
    place = gazetteer.get(4887398).place
    assert (place.name, place.admin1, place.admin1_code) == ("Chicago", "Illinois", "US-IL")
    assert place.admin2 == "Cook County"


def test_a_province_gets_a_point_from_its_towns(gazetteer):
    (saxony,) = gazetteer.lookup("Saxony")
    assert (saxony.lat, saxony.lon) == pytest.approx((51, 13.3), abs=0.4)
    assert 50 < saxony.uncertainty_km < 150


@given(st.text())
def test_any_text_can_be_looked_up(gazetteer, text):
    prominences = [entry.prominence for entry in gazetteer.lookup(text)]
    assert prominences == sorted(prominences, reverse=True)


def test_a_low_limit_on_sql_variables_does_no_harm(gazetteer):
    fresh = Gazetteer(gazetteer.path)
    for connection in fresh._connections.values():
        connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 5)
    assert fresh.lookup("Johanesbourg")


def test_it_pickles_after_use(gazetteer):
    assert gazetteer.lookup("Lusaka") == pickle.loads(pickle.dumps(gazetteer)).lookup("Lusaka")


def test_phrases_take_the_longest_name_and_codes_need_capitals(gazetteer):
    matcher = PhraseMatcher(gazetteer)
    words = ["in", "Papua", "New", "Guinea", "or", "IN"]
    assert matcher.match([matcher.prepare(word) for word in words]) == [0, 1, 2, 2, 0, 3]
