import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.vocab import Vocab

from spacy_geo.geodesy import centre_and_radius, distance_km, unit_vectors
from spacy_geo.tokenizer import WordTokenizer
from spacy_geo.words import normalise_word, sentence_starts, split_words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("US(Herring", ["US", "(", "Herring"]),
        ("in Mozam-\r\nbique.", ["in", "Mozambique", "."]),
        ("Guinea-\nBissau", ["Guinea", "-", "Bissau"]),
        ("Maringa\u0301, Paci\ufb01c", ["Maringá", ",", "Pacific"]),
        ("Peru12 H5N1", ["Peru", "12", "H5N1"]),
        ("Ken\xadya", ["Kenya"]),
    ],
)
def test_words_are_normalised_one_by_one(text, words):
    assert [normalise_word(form) for form in split_words(text).forms] == words


@given(st.text())
def test_offsets_point_at_the_words(text):
    words = split_words(text)
    assert [text[a:b] for a, b in zip(words.starts, words.ends, strict=True)] == words.forms


@given(st.text())
def test_tokenizer_keeps_the_text(text):
    assert WordTokenizer(Vocab())(text).text == text


def test_sentences_do_not_end_at_abbreviations():
    text = "It hit St. Louis and W. Java. Then it stopped.\n\nnext"
    assert [text[start : start + 4] for start in sentence_starts(text)] == ["It h", "Then", "next"]


def test_distance_along_the_equator():
    assert distance_km(0, 179.5, 0, -179.5) == pytest.approx(111.2, abs=0.1)


def test_a_centre_may_lie_on_the_date_line():
    lat, lon, _ = centre_and_radius(unit_vectors([0, 0], [179, -179]))
    assert (lat, abs(lon)) == (0, 180)
