"""Scores for `geolocate`, as in the W-NUT 2016 shared task."""

import csv
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from spacy.training import Example
from spacy.util import registry

from ..cities import CitySet
from ..geodesy import NEAR_KM, distance_km, unit_vectors
from ..place import Place

_KEYS = (
    "city_acc",
    "country_acc",
    "acc_161km",
    "mean_error_km",
    "median_error_km",
    "answered",
    "answered_acc",
)


@registry.scorers("spacy_geo.geolocate_scorer.v1")
def make_geolocate_scorer(city_list: str | None = None) -> Callable[..., dict[str, Any]]:
    return partial(score_geolocation, city_list=city_list)


def score_geolocation(
    examples: Iterable[Example], *, cities: CitySet, city_list: str | None = None, **kwargs: Any
) -> dict[str, Any]:
    """Score the best city and the best country of every post that has gold coordinates.

    A post's true city is the one of `cities` nearest to it, and its true country is that city's.
    `city_list` names W-NUT's list of cities instead. Then the answer is the listed city nearest to
    the best one, and a post's own label, where it has one, is the truth. A post without candidates
    counts as wrong, and has no error in km.

    `answered` is the share of posts with a `place`, and `answered_acc` the share of those places
    that are the true country, or the nearest of `cities` or its province.
    """
    scored = [example for example in examples if example.reference._.coordinates]
    answered = [example for example in scored if example.predicted._.candidates]
    if not answered:
        return {**dict.fromkeys(_KEYS), "cats_score": None}
    true_points = np.array([example.reference._.coordinates for example in answered])
    best = [example.predicted._.candidates[0][0] for example in answered]
    points = np.array([(city.lat, city.lon) for city in best])
    if city_list:
        nearest = _read_city_list(Path(city_list))
        labels = [next(iter(example.reference.cats), None) for example in answered]
        truth = [own or near for own, near in zip(labels, nearest(true_points), strict=True)]
        true_countries: Sequence[str | None] = [label[-2:].upper() for label in truth]
        city_hits = np.array(nearest(points)) == np.array(truth)
    else:
        positions = cities.nearest(*true_points.T)
        true_countries = [cities.cities[i].country for i in positions]
        city_hits = np.array([cities.cities[i] for i in positions]) == np.array(best)
    shares = [example.predicted._.countries for example in answered]
    country_hits = [max(s, key=s.get) == c for s, c in zip(shares, true_countries, strict=True)]
    errors = distance_km(*points.T, *true_points.T)
    values = [np.sum(hits) / len(scored) for hits in (city_hits, country_hits, errors <= NEAR_KM)]
    right = [
        _is_right(example.predicted._.place, point, country, cities)
        for example, point, country in zip(answered, true_points, true_countries, strict=True)
        if example.predicted._.place
    ]
    values += [errors.mean(), np.median(errors), len(right) / len(scored)]
    scores = dict(
        zip(_KEYS, [*map(float, values), float(np.mean(right)) if right else None], strict=True)
    )
    return {**scores, "cats_score": scores["city_acc"]}


def _is_right(place: Place, point: Any, country: str | None, cities: CitySet) -> bool:
    if place.kind == "country":
        return place.country == country
    return place in [cities.areas[i] for i in cities.areas_of[cities.nearest(*point)] if i >= 0]


def _read_city_list(path: Path) -> Callable[[Any], list[str]]:
    """W-NUT's columns are label, time zone, latitude, longitude and population, with no header."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE) if row]
    try:
        listed = unit_vectors([float(row[2]) for row in rows], [float(row[3]) for row in rows])
    except (IndexError, ValueError) as error:
        raise ValueError(
            f"{path} must have the tab-separated columns label, time zone, latitude and longitude"
        ) from error
    return lambda points: [rows[(listed @ point).argmax()][0] for point in unit_vectors(*points.T)]
