"""Training posts, and what is known of the sources that they come from.

Sources differ in geography. With each one's log prior added to the logits in training, a model
learns only what a text says, and any prior can be put back in prediction.
"""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from ..cities import CitySet
from .post_text import Passage

_NEIGHBOURS = 8
_PSEUDO_POSTS = 3000  # spread by population, so that no city is impossible
_MAX_COUNTED_POSTS = 1_500_000  # by the lexicon, which needs some 2 kB for each


class Post(NamedTuple):
    text: str
    point: tuple[float, float]
    city: str | None = None  # a corpus's own label, used in scoring only
    profile: str | None = None
    author: str | None = None
    source: str = ""

    @property
    def author_hash(self) -> int:
        """64 bits. Where the author is unknown, the point stands in."""
        name = (self.author or f"{self.point[0]} {self.point[1]}").encode("utf-8", "replace")
        return int.from_bytes(hashlib.blake2b(name, digest_size=8).digest())


class Sources:
    """`natural` weighs the posts of the sources that make up the natural prior; if it names none
    of them, all do. `blur_km` gives the sources whose points are inexact, and by how much."""

    def __init__(
        self,
        cities: CitySet,
        posts: Iterable[Post] = (),
        natural: Mapping[str, float] | None = None,
        blur_km: Mapping[str, float] | None = None,
    ) -> None:
        self._cities, self._blur_km = cities, blur_km or {}
        self._population = np.array([city.population for city in cities.cities]) + 20_000.0
        counts = self._count(posts)
        self._numbers = {name: i for i, name in enumerate(counts)}
        self._natural = {name: w for name, w in (natural or {}).items() if name in counts}
        self._natural = self._natural or dict.fromkeys(counts, 1.0)
        natural_counts = np.zeros(len(cities.cities))
        for name, weight in self._natural.items():
            natural_counts += weight * counts[name]
        self.natural_prior = self._smooth(natural_counts)
        self.priors = np.array([*map(self._smooth, counts.values()), self.natural_prior])
        exact = sum(row.sum() for name, row in counts.items() if name not in self._blur_km)
        self._counted_below = 2**64 * _MAX_COUNTED_POSTS / max(exact, 1)

    def _count(self, posts: Iterable[Post]) -> dict[str, Any]:
        counts: dict[str, Any] = {}
        remaining = iter(posts)
        while chunk := list(islice(remaining, 10_000)):
            near, possible = self.possible_cities(chunk)
            shares = possible * self._population[near]
            shares /= shares.sum(axis=1, keepdims=True)
            names = np.array([post.source for post in chunk])
            for name in dict.fromkeys(names.tolist()):
                own = names == name
                found = np.bincount(near[own].ravel(), shares[own].ravel(), len(self._population))
                counts[name] = counts.get(name, 0) + found
        return counts

    def _smooth(self, counts: Any) -> Any:
        country_of = self._cities.country_of
        countries = np.bincount(country_of, counts) + 0.5
        within = self._population / np.bincount(country_of, self._population)[country_of]
        pseudo_posts = min(_PSEUDO_POSTS, counts.sum() / 4 + 1)
        smoothed = counts + pseudo_posts * within * (countries / countries.sum())[country_of]
        return smoothed / smoothed.sum()

    def numbers(self, posts: Sequence[Post]) -> Any:
        """Each post's row of `priors`. An unknown source has the last, which is the natural one."""
        return np.array([self._numbers.get(post.source, len(self._numbers)) for post in posts], int)

    def possible_cities(self, posts: Sequence[Post]) -> tuple[Any, Any]:
        """The cities nearest to each post, and which of them it may have been written in."""
        lat, lon = np.array([post.point for post in posts]).T
        near, km = self._cities.neighbours(lat, lon, _NEIGHBOURS)
        blur_km = np.array([self._blur_km.get(post.source, 0.0) for post in posts])
        return near, km <= km[:, :1] + blur_km[:, None]

    def passages(self, posts: Sequence[Post], profiles: bool) -> tuple[list[Passage], Any]:
        """Each post's text, then the profiles; and for each passage which post it is of."""
        nearest = self._cities.nearest(*np.array([post.point for post in posts]).T).tolist()
        passages = []
        for post, city in zip(posts, nearest, strict=True):
            number = self._numbers.get(post.source)
            is_counted = number is not None and post.source not in self._blur_km
            is_counted = is_counted and post.author_hash < self._counted_below
            source = 0 if number is None or post.source in self._natural else number + 1
            passages.append(Passage(post.text, False, source, city if is_counted else -1))
        owners = [i for i, post in enumerate(posts) if profiles and post.profile]
        passages += [
            Passage(posts[i].profile or "", True, 0, passages[i].counted_in) for i in owners
        ]
        return passages, np.array([*range(len(posts)), *owners])
