"""Kinds of fault that users of other geoparsers report. The cases are model-labelled."""

import json
from pathlib import Path

import pytest

from spacy_geo.annotations import AnnotatedText, Mention

LINES = Path(__file__).with_name("cases.jsonl").read_text("utf-8").splitlines()
each_case = pytest.mark.parametrize(
    "case", list(map(json.loads, LINES)), ids=lambda c: c["kind"][:60]
)


def check_places(spans, case):
    assert [span.text for span in spans] == [place["text"] for place in case["places"]]
    for span, wanted in zip(spans, case["places"], strict=True):
        place = span._.place
        assert (place and place.country) == wanted["country"]
        assert "admin1" not in wanted or place.admin1 == wanted["admin1"]


@each_case
def test_resolution_with_the_spans_given(nlp, case):
    mentions = [Mention(0, 0)]
    for place in case["places"]:
        start = case["text"].index(place["text"], mentions[-1].end)
        mentions.append(Mention(start, start + len(place["text"])))
    doc = nlp.get_pipe("geocode")(AnnotatedText(case["text"], tuple(mentions[1:])).to_doc(nlp))
    check_places(doc.spans["toponyms"], case)


@each_case
def test_from_plain_text(nlp, case):
    doc = nlp(case["text"])
    check_places(doc.spans["toponyms"], case)
