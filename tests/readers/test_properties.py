"""Any text and any damage, from the file to the result."""

import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_geo.batch.answers import find_places
from spacy_geo.readers.inputs import read_file
from spacy_geo.readers.mentions import describe_mentions
from spacy_geo.readers.record import Columns, Problem, Record

PIECES = [
    *("Cases rose in Lusaka, Zambia", " in Mozam-\nbique", " near Sa\u0303o Paulo", " in İzmir"),
    *(" a kit (Qiagen, Hilden, Germany)", ". ", "\r\n", "\n\n", " ", "\0", "\u200f", "\xad", "🦇"),
]
ANY = st.text(st.characters(exclude_categories=()), max_size=20)  # with halves of surrogate pairs
TEXTS = st.lists(ANY | st.sampled_from(PIECES), max_size=8).map("".join)
JSON = st.recursive(
    st.none() | st.integers() | ANY,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(
                (
                    "text",
                    "id",
                    "data",
                    "user",
                    "includes",
                    "users",
                    "statuses",
                    "passages",
                    "infons",
                )
            ),
            inner,
        )
    ),
)


def read(name, data):
    return list(read_file(io.BytesIO(data), name, Columns()))


@given(st.lists(TEXTS, max_size=4))
def test_any_text_gives_true_offsets_whatever_its_batch(nlp, texts):
    records = read("a.jsonl", "\n".join(json.dumps({"text": text}) for text in texts).encode())
    assert len(records) == len(texts)
    for record, result in zip(records, find_places(nlp, records), strict=True):
        assert find_places(nlp, [record]) == [result]
        mentions = describe_mentions(record, nlp(record.text))
        for name, mention in zip(result.fields["toponyms"], mentions, strict=True):
            assert record.text[name["start"] : name["end"]] == name["text"]
            assert mention.sentence_start <= name["start"] < name["end"] <= mention.sentence_end


@given(JSON)
def test_any_json_gives_records_or_problems(value):
    for item in read("a.json", json.dumps(value).encode()):
        assert isinstance(item.text if isinstance(item, Record) else item.cause, str)


@pytest.fixture(scope="module")
def samples(pdf, xlsx):
    return {
        "a.pdf": pdf("Methods\nLima"),
        "a.xlsx": xlsx({"A": [["text"], ["Lima"]]}),
        "a.zip": xlsx({"A": []}),
        "a.csv": b'id,text\n1,"Lima,\nPeru"\n',
        "a.xml": b"<article><body><p>Lima &amp; Ica</p></body></article>",
        "a.nbib": b"PMID- 1\nTI  - Lima\n      Peru\nAD  - Ica\n",
        "a.ris": b"TY  - JOUR\nTI  - Lima\nPeru\nER  - \n",
    }


@given(st.floats(0, 1), st.binary(max_size=4), st.integers(0, 9))
def test_a_damaged_file_gives_records_or_problems(samples, where, patch, cut):
    for name, data in samples.items():
        at = int(where * len(data))
        for item in read(name, data[:at] + patch + data[at + cut :]):
            assert (item.where if isinstance(item, Problem) else item.source).startswith(name)
