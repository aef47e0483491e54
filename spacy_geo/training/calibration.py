"""Calibrating `geolocate` on held-out posts: five weights, and each country's prior."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from itertools import islice
from typing import Any

import numpy as np
from scipy.optimize import minimize, minimize_scalar

from ..ml.evidence import Calibration, softmax
from ..ml.post_sources import Post
from .posts import pool_authors

MAX_POSTS = 20_000  # each takes a row of logits in memory
_MIN_POSTS = 50  # with fewer of a kind, what they would fit stays as it is
_SHIFT_SPREAD = 0.4  # the standard deviation expected of the change in a country's log prior


def calibrate_pipe(pipe: Any, held_out: Iterable[Post], right: float | None = None) -> Calibration:
    """Fit on texts alone, then on those with a profile, then on pooled authors.

    `right` trades calibration for coverage: see `_Cases.answer_more`.
    """
    posts = list(islice(held_out, MAX_POSTS + 1))
    if len(posts) > MAX_POSTS:
        raise ValueError(f"Calibration takes {MAX_POSTS:,} posts at most. Pick some with --share.")
    if pipe.prior:
        raise ValueError("Calibration fits the prior too. Unset the pipe's `prior` first.")
    texts = [post._replace(profile=None) for post in posts]
    if len(texts) >= _MIN_POSTS:
        cases = _Cases(pipe, texts)
        cases.fit_weight("text", 0.01, 2.0)
        cases.fit_prior()
        for name in ("country", "clues", "text", "country"):
            cases.fit_weight(name, 0.01, 2.0)
    for name, high, own in (
        ("profile", 2.0, [post for post in posts if post.profile]),
        ("correlation", 1.0, pool_authors(texts)),
    ):
        if len(own) >= _MIN_POSTS:
            _Cases(pipe, own).fit_weight(name, 0.0, high)
    if right is not None and len(texts) >= _MIN_POSTS:
        cases.answer_more(right)
    return pipe.calibration


class _Cases:
    """Posts and their evidence. Each source weighs the same, however many posts it has."""

    def __init__(self, pipe: Any, posts: Sequence[Post]) -> None:
        self._pipe = pipe
        texts, profiles = [post.text for post in posts], [post.profile for post in posts]
        self._evidence = lru_cache(1)(partial(pipe.evidence, texts, profiles))
        self._city = pipe.cities.nearest(*np.array([post.point for post in posts]).T)
        self._country = pipe.cities.country_of[self._city]
        self._rows = np.arange(len(posts))
        self._sources = np.array([post.source for post in posts])
        sizes = Counter(post.source for post in posts)
        self._weights = np.array([len(posts) / len(sizes) / sizes[post.source] for post in posts])

    def _predict(self, calibration: Calibration) -> tuple[Any, Any]:
        """The probabilities of the cities and of the countries."""
        evidence = self._evidence(calibration.clues)
        probs = evidence.probabilities(self._pipe.cities, self._pipe.log_prior(), calibration)
        return probs, np.array([self._pipe.cities.by_country(row) for row in probs])

    def fit_weight(self, name: str, low: float, high: float) -> None:
        """Minimize the log loss of the city plus that of the country."""
        start = self._pipe.calibration

        def loss(value: float) -> float:
            cities, countries = self._predict(start._replace(**{name: value}))
            both = cities[self._rows, self._city] * countries[self._rows, self._country]
            return -np.log(both + 1e-30) @ self._weights

        best = minimize_scalar(loss, bounds=(low, high), method="bounded", options={"xatol": 0.01})
        self._pipe.cfg["calibration"] = start._asdict() | {name: round(float(best.x), 3)}

    def answer_more(self, right: float) -> None:
        """Raise the weight between countries while, in every source, this share of the answers
        at the pipe's threshold stays right."""
        start = self._pipe.calibration
        truths = self._pipe.cities.areas_of[self._city]
        for weight in np.arange(start.country, 1.5 * start.country, 0.02)[1:].round(3).tolist():
            raised = start._replace(country=weight)
            chosen = map(self._pipe.choose_area, self._predict(raised)[0])
            answers = [(i, area[0] in truths[i]) for i, area in enumerate(chosen) if area]
            for source in set(self._sources):
                hits = [hit for i, hit in answers if self._sources[i] == source]
                if sum(hits) < right * len(hits):
                    return
            self._pipe.cfg["calibration"] = raised._asdict()

    def fit_prior(self) -> None:
        logits = np.log(self._predict(self._pipe.calibration)[1] + 1e-30)

        def loss(shifts: Any) -> tuple[float, Any]:
            probs = softmax(np, logits + shifts)
            value = -np.log(probs[self._rows, self._country]) @ self._weights
            probs[self._rows, self._country] -= 1
            pull = shifts / _SHIFT_SPREAD**2
            return value + pull @ shifts / 2, self._weights @ probs + pull

        shifts = minimize(loss, np.zeros(logits.shape[1]), jac=True, method="L-BFGS-B").x
        log_prior = self._pipe.log_prior() + shifts[self._pipe.cities.country_of]
        self._pipe.set_natural_prior(softmax(np, log_prior[None])[0])
