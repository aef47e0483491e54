import pytest

from spacy_geo import Place
from spacy_geo.writers.result import Result


@pytest.fixture(scope="session")
def lima():
    return Place(
        geonameid=3936456, name="Lima", kind="city", country="PE", lat=-12.04, lon=-77.03
    ).to_dict()


@pytest.fixture(scope="session")
def found():
    """A Result of `places` for a text, from (name, place) pairs in the text's order."""

    def make(own_id, text, *pairs, kept=None, **context):
        toponyms, end = [], 0
        for name, place in pairs:
            start = text.index(name, end)
            end = start + len(name)
            mention = {"text": name, "start": start, "end": end, "score": 0.9, "place": place}
            toponyms.append({**mention, "place_score": 0.8 if place else None, **context})
        return Result(own_id, {"toponyms": toponyms}, kept or {}, text=text)

    return make
