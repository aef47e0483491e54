"""From a model's logits for passages to probabilities for documents."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Model

from ..cities import CitySet
from ..extensions import POST_SEPARATOR
from .post_text import Passage

_PIECE_CHARACTERS = 5000
_BATCH_PASSAGES, _BATCH_CHARACTERS = 256, 100_000


class Calibration(NamedTuple):
    """How much the text and the profile weigh, and how alike one author's posts are.

    `text` holds within a country. Between countries, where a model errs less, `country` does.
    `clues` further scales the lexicon's part in a text, which overfits less than the rest.
    """

    text: float = 1.0
    country: float = 1.0
    clues: float = 1.0
    profile: float = 1.0
    correlation: float = 0.25


class Evidence(NamedTuple):
    text: Any  # (documents, cities) logits, summed over a document's posts
    posts: Any  # (documents,) counts
    profile: Any  # (documents, cities) logits

    def probabilities(self, cities: CitySet, log_prior: Any, calibration: Calibration) -> Any:
        # Like posts say less than independent ones: the design effect of a cluster sample.
        weights = calibration.text / (1 + calibration.correlation * (self.posts - 1).clip(0))
        logits = self.text * weights.astype("f")[:, None]
        logits += np.float32(calibration.profile) * self.profile
        logits += log_prior
        probs = softmax(np, logits)
        if power := calibration.country / calibration.text - 1:
            prior = cities.by_country(np.exp(log_prior))
            for row in probs:
                lift = cities.by_country(row).clip(1e-30) / prior.clip(1e-30)
                weighted = row * np.where(prior > 0, lift**power, 0)[cities.country_of]
                row[:] = weighted / weighted.sum()
        return probs


def softmax(xp: Any, logits: Any) -> Any:
    probs = logits - logits.max(axis=1, keepdims=True)
    # The floor keeps probabilities out of the subnormal range, where a CPU is many times slower.
    xp.exp(xp.maximum(probs, -40, out=probs), out=probs)
    probs /= probs.sum(axis=1, keepdims=True)
    return probs


def gather_evidence(
    model: Model,
    cities: int,
    texts: Sequence[str],
    profiles: Sequence[str | None],
    clue_weight: float,
) -> Evidence:
    """A text may hold several posts. A long post is the mean of its pieces, to bound memory."""
    posts = [[post for post in text.split(POST_SEPARATOR) if post.strip()] for text in texts]
    sums = np.zeros((2, len(texts), cities), "f")
    parts = [
        (i, Passage(post, clue_weight=clue_weight)) for i, own in enumerate(posts) for post in own
    ]
    parts += [
        (i, Passage(profile, True))
        for i, profile in enumerate(profiles)
        if profile and profile.strip()
    ]
    for batch in _batches(parts):
        logits = model.ops.to_numpy(model.predict([passage for _, passage, _ in batch]))
        for (i, passage, weight), row in zip(batch, logits, strict=True):
            sums[int(passage.is_profile), i] += weight * row[:cities].astype("f")
    return Evidence(sums[0], np.array([len(own) for own in posts]), sums[1])


def _batches(parts: list[tuple[int, Passage]]) -> Iterator[list[tuple[int, Passage, float]]]:
    batch, characters = [], 0
    for i, passage in parts:
        for start in range(0, len(passage.text), _PIECE_CHARACTERS):
            piece = passage.text[start : start + _PIECE_CHARACTERS]
            batch.append((i, passage._replace(text=piece), len(piece) / len(passage.text)))
            characters += len(piece)
            if len(batch) >= _BATCH_PASSAGES or characters >= _BATCH_CHARACTERS:
                yield batch
                batch, characters = [], 0
    if batch:
        yield batch
