"""A user's own prior for `geolocate`: where the posts are known to be from."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..cities import CitySet

Prior = Mapping[str, float] | Sequence[str]


def apply_prior(log_prior: Any, prior: Prior | None, cities: CitySet) -> Any:
    """`prior` names countries or provinces by ISO code. A list confines the posts to those. A
    mapping gives each its share, and what is left of 1 goes to the rest of the world."""
    if not prior:
        return log_prior
    codes = [prior] if isinstance(prior, str) else list(prior)
    groups = np.zeros(len(log_prior), int)  # 0 is the rest
    # A province is taken out of its country, so it comes after.
    for number, code in sorted(enumerate(codes, start=1), key=lambda item: len(item[1])):
        inside = [code.upper() in (city.country, city.admin1_code) for city in cities.cities]
        if not any(inside):
            raise ValueError(
                f"The prior names {code!r}, where the model has no city. Give ISO codes of "
                "countries or provinces, such as ID, GB or US-CA."
            )
        groups[inside] = number
    if isinstance(prior, Mapping):
        shares = np.array([1 - sum(prior.values()), *prior.values()]).round(9)
        if not (shares >= 0).all():
            raise ValueError(f"A prior's shares are from 0 to 1 and add up to 1 at most: {prior}")
        scales = shares / np.bincount(groups, np.exp(log_prior), len(shares)).clip(1e-30)
    else:
        scales = np.arange(len(codes) + 1) > 0
    if not scales[groups].any():
        raise ValueError(f"The prior {prior} leaves no city possible.")
    with np.errstate(divide="ignore"):
        return log_prior + np.log(scales[groups], dtype="f")
