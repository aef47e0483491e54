"""A name's candidates as arrays, with the features that no context changes."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..gazetteer.names import parse_query
from ..gazetteer.records import Entry, Match
from ..gazetteer.store import Gazetteer
from ..geodesy import unit_vectors

MAX_CANDIDATES = 200
# A natural feature is ranked like a town, by its prominence. The default gazetteer has famous
# ones only, and what is learned from those would not hold for the farms and hills of a full dump.
LEVELS = {
    "continent": 0,
    "region": 0,
    "country": 1,
    "admin1": 2,
    "admin2": 3,
    "city": 4,
    "feature": 4,
}
COUNTRY, ADMIN1, ADMIN2, LOCAL = 1, 2, 3, 4
N_LEVELS = 5
N_OWN_FEATURES = N_LEVELS + len(Match) + 7
_MATCH_COST = np.array([0.0, 0.7, 1.5, 0.5, 1.0, 0.0, 0.0])


@dataclass(frozen=True, eq=False)
class NameOptions:
    key: str
    kind_asked: str | None
    entries: tuple[Entry, ...]

    @cached_property
    def is_exact(self) -> bool:
        return any(entry.match <= Match.ALIAS for entry in self.entries)

    @cached_property
    def levels(self) -> Any:
        return np.array([LEVELS[entry.kind] for entry in self.entries])

    @cached_property
    def points(self) -> Any:
        return unit_vectors([e.lat for e in self.entries], [e.lon for e in self.entries])

    @cached_property
    def areas(self) -> list[tuple[str | None, str | None, str | None]]:
        """For each candidate, the keys of its country, admin1 and admin2."""
        return [(entry.country, entry.admin1_key, entry.admin2_key) for entry in self.entries]

    @cached_property
    def own_keys(self) -> list[str | None]:
        """For each candidate that is a country, admin1 or admin2, its own key."""
        return [
            areas[level - 1] if COUNTRY <= level <= ADMIN2 else None
            for areas, level in zip(self.areas, self.levels.tolist(), strict=True)
        ]

    @cached_property
    def prior_logits(self) -> Any:
        """A first guess, from which the ranker's rounds start."""
        prominence, match = np.array([(e.prominence, e.match) for e in self.entries]).T
        bonus = np.array([1.0, 2.0, 0.3, -0.7, 0.0])[self.levels]
        return 1.5 * (prominence - _MATCH_COST[match.astype(int)] + bonus)

    @cached_property
    def top_level(self) -> int:
        return int(self.levels[self.prior_logits.argmax()]) if self.entries else LOCAL

    @cached_property
    def features(self) -> Any:
        prominence, is_capital, n_names, match = np.array(
            [(e.prominence, e.is_capital, e.n_names, e.match) for e in self.entries]
        ).T
        same_level = self.levels[:, None] == self.levels
        behind = self.prior_logits - self.prior_logits.max()
        columns = [
            (prominence - 4) / 2,
            is_capital,
            np.log1p(n_names) / 3 * (self.levels == LOCAL),
            np.maximum(behind, -12) / 4,
            behind == 0,
            (prominence - (same_level * prominence).max(axis=1)) / 2,
            np.full(len(behind), np.log(len(behind)) / 3),
        ]
        one_hots = np.eye(N_LEVELS)[self.levels], np.eye(len(Match))[match.astype(int)]
        return np.column_stack([*one_hots, *columns]).astype("f")


def find_options(
    gazetteer: Gazetteer, name: str, countries: Collection[str] | None = None
) -> NameOptions:
    query = parse_query(name)
    entries = tuple(e for e in gazetteer.lookup(name) if not countries or e.country in countries)
    return NameOptions(query.core or "".join(query.exact[-1:]), query.kind, entries)


def narrow(options: NameOptions, named_areas: Collection[str | None]) -> NameOptions:
    """Of very many namesakes, keep those in areas that the text names, then the most prominent."""
    if len(options.entries) <= MAX_CANDIDATES:
        return options

    def rank(i: int) -> tuple[bool, list[bool]]:
        return i >= MAX_CANDIDATES // 10, [key not in named_areas for key in options.areas[i][::-1]]

    kept = sorted(sorted(range(len(options.entries)), key=rank)[:MAX_CANDIDATES])
    return NameOptions(options.key, options.kind_asked, tuple(options.entries[i] for i in kept))
