"""The geolocator's loss."""

from typing import Any

import numpy as np

from ..cities import CitySet
from .evidence import softmax


def location_loss(
    logits: Any, near: Any, possible: Any, cities: CitySet, country_loss: float
) -> tuple[float, Any]:
    """The mean of -log P(any of a post's possible cities), and its gradient.

    Logits past the cities' are a country head. Its cross-entropy is added, as in equation 25 of
    Huang et al. (2019).
    """
    count, posts = len(cities.cities), np.arange(len(logits))
    gradient = softmax(np, logits[:, :count])
    right = gradient[posts[:, None], near] * possible
    likelihood = right.sum(axis=1, keepdims=True)
    gradient[posts[:, None], near] -= right / likelihood
    loss = -np.log(likelihood).mean()
    if logits.shape[1] > count:
        probs, truth = softmax(np, logits[:, count:]), cities.country_of[near[:, 0]]
        loss -= country_loss * np.log(probs[posts, truth]).mean()
        probs[posts, truth] -= 1
        gradient = np.hstack([gradient, country_loss * probs])
    gradient /= len(logits)
    return float(loss), gradient
