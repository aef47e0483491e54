"""Phrases that point to an area, each with how often it meant "here" in the training posts.

A phrase is a name from the gazetteer, or words that several authors used in one city. Only its hash
is kept. Areas are numbered as in `CitySet.areas_of`.
"""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from .packed import Packed
from .post_words import ranges

NOT_A_NAME = -1
_MIN_AUTHORS, _MIN_SHARE, _MIN_LIFT = 2, 0.15, 4.0


def is_local(here: Any, total: Any, expected: Any) -> Any:
    """Whether its use alone makes a phrase a clue to a city."""
    return (here >= _MIN_AUTHORS) & (here >= _MIN_SHARE * total) & (here >= _MIN_LIFT * expected)


class Lexicon(Packed):
    """`rows` has, for each pair of phrase and area, in the order of `key`:

    - `match`, `prominence` and `km` from the area's city, of the place that has this name;
    - `total`, the authors who used the phrase, `here`, those of them in the area, and `expected`,
      those who would be there if the phrase meant nothing.

    `areas` has `areas_of` each area, their `log_prior`, and in CSR form the cities that a clue
    speaks for: those in each area, and then those near each city.
    """

    def __init__(self) -> None:
        self.rows: dict[str, Any] = {"key": np.zeros(0, int)}
        self.areas: dict[str, Any] = {}

    def find(self, keys: Any) -> tuple[Any, Any]:
        """The rows of these keys, and for each row which key it is of."""
        known = self.rows["key"]
        order = np.argsort(keys)  # a search in order stays in the cache
        starts, ends = (np.searchsorted(known, keys[order], side) for side in ("left", "right"))
        rows, owners = ranges(starts, ends - starts)
        return rows, order[owners]

    def set_reach(self, reach: csr_array) -> None:
        self.areas |= {"starts": reach.indptr, "cities": reach.indices, "weights": reach.data}

    def reach(self, groups: Any) -> tuple[Any, Any, Any]:
        """The cities of these groups, their weights, and for each which group it is of."""
        starts = self.areas["starts"]
        entries, owners = ranges(starts[groups], starts[groups + 1] - starts[groups])
        return self.areas["cities"][entries], self.areas["weights"][entries], owners

    def to_arrays(self) -> dict[str, Any]:
        rows = self.rows | {"key": np.diff(self.rows["key"], prepend=0)}
        return rows | {f"areas.{name}": array for name, array in self.areas.items()}

    def from_arrays(self, arrays: dict[str, Any]) -> None:
        self.areas = {name[6:]: a for name, a in arrays.items() if name.startswith("areas.")}
        self.rows = {name: a for name, a in arrays.items() if "." not in name}
        self.rows["key"] = np.cumsum(self.rows["key"])
