"""What `locate` does with a batch of Records: an answer for each, or totals over all."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, Any

from ..readers.record import Record
from ..writers.result import Result, plain_place, plain_score
from .answers import annotate

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

    from ..cities import CitySet

_TOTAL_DIGITS = 4


def locate_posts(
    nlp: "Language", records: Sequence[Record], pooled: bool = False, explain: bool = False
) -> list[Result]:
    results = []
    groups = _groups(records)
    for group, (record, doc) in zip(groups, annotate(nlp, [*map(_pool, groups)]), strict=True):
        fields = _answer(doc)
        if pooled:
            fields["posts"] = len(group)
        if explain:
            fields |= _explain(nlp, doc)
        text = "\n".join(post.text for post in group)
        results.append(Result(record.id, fields, record.kept, record.ids, text))
    return results


def _groups(records: Sequence[Record]) -> list[list[Record]]:
    runs = groupby(records, lambda record: object() if record.group is None else record.group)
    return [list(run) for _, run in runs]


def _pool(group: list[Record]) -> Record:
    """One record for the group, with its first record's kept columns and its last profile."""
    from ..extensions import POST_SEPARATOR

    if (first := group[0]).group is None:
        return first
    profile = next((post.profile for post in reversed(group) if post.profile), None)
    text = POST_SEPARATOR.join(post.text for post in group)
    return replace(first, id=first.group, text=text, profile=profile)


def _answer(doc: "Doc") -> dict[str, Any]:
    return {
        "place": plain_place(doc._.place),
        "place_score": plain_score(doc._.place_score),
        "candidates": [
            {"place": plain_place(city), "score": plain_score(p)} for city, p in doc._.candidates
        ],
    }


def _explain(nlp: "Language", doc: "Doc") -> dict[str, Any]:
    pipe: Any = nlp.get_pipe("geolocate")
    try:
        return {"explanation": pipe.explain(doc).to_dict(), "not_explained": None}
    except ValueError as error:
        return {"explanation": None, "not_explained": str(error)}


def total_posts(nlp: "Language", records: Sequence[Record]) -> list[Result]:
    """One Result for the batch, which `summarize` takes."""
    pipe: Any = nlp.get_pipe("geolocate")
    groups = [*map(_pool, _groups(records))]
    known = [post for post in groups if not pipe.is_blank(post.text, post.profile)]
    probs = pipe.probabilities([post.text for post in known], [post.profile for post in known])
    totals = probs.sum(axis=0, dtype=float).tolist()
    return [Result(None, {"cities": totals, "blank": len(groups) - len(known)})]


def summarize(cities: "CitySet", batches: Iterable[Result]) -> Iterator[Result]:
    """The expected number of posts in each country, province and city, largest first."""
    import numpy as np

    totals, blank = np.zeros(len(cities.cities)), 0
    for batch in batches:
        totals += batch.fields["cities"]
        blank += batch.fields["blank"]
    count = round(totals.sum()) + blank

    def row(level: str, place: Any, posts: float) -> Result:
        posts, share = round(posts, _TOTAL_DIGITS), round(posts / count, 6)
        fields = {"level": level, "place": plain_place(place), "posts": posts, "share": share}
        return Result(None, fields, text=f"{posts:,.1f} of {count:,} expected", weight=posts)

    for level, places, values in (
        ("country", cities.countries, cities.by_country(totals)),
        ("admin1", cities.provinces, cities.by_province(totals)),
        ("city", cities.cities, totals),
    ):
        for i in np.argsort(-values, kind="stable"):
            if round(values[i], _TOTAL_DIGITS):
                yield row(level, places[i], float(values[i]))
    if blank:
        yield row("blank", None, float(blank))
