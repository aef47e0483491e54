"""The output layer. A city's vector is the sum of its own, its grid cells', its province's and its
country's, so that neighbours share evidence."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from thinc.api import Model

from ..cities import CitySet

_CELL_DEGREES = (1.5, 4.0, 12.0)


def city_vectors(width: int) -> Model[Any, Any]:
    """Map (n, width) vectors to (n, cities) logits. Call `set_cities` first."""
    return Model(
        "city_vectors", forward, dims={"nI": width}, params={"V": None}, attrs={"parts": None}
    )


def set_cities(model: Model, cities: CitySet) -> None:
    lat, lon = np.array([(city.lat, city.lon) for city in cities.cities]).T
    groups = [np.arange(len(lat)), cities.province_of, cities.country_of]
    groups += [lat // size * 1000 + lon // size for size in _CELL_DEGREES]
    parts, count = [], 0
    for group in groups:
        parts.append(count + np.unique(group, return_inverse=True)[1])
        count = parts[-1].max() + 1
    model.attrs["parts"] = np.stack(parts, axis=1).astype(np.int32)
    V: Any = np.random.normal(0, 0.03, (count, model.get_dim("nI")))
    model.set_param("V", V.astype("f"))


def forward(model: Model, X: Any, is_train: bool) -> tuple[Any, Callable]:
    V: Any = model.get_param("V")
    parts = model.attrs["parts"]
    starts = np.arange(0, parts.size + 1, parts.shape[1])
    sums = csr_array((np.ones(parts.size, "f"), parts.ravel(), starts), (len(parts), len(V)))
    W = sums @ V

    def backprop(dY: Any) -> Any:
        model.inc_grad("V", sums.T @ (dY.T @ X))
        return dY @ W

    return X @ W.T, backprop
