"""The `geolocate` pipe: where was this post written?"""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ..cities import CitySet
from ..defaults import GEOLOCATOR
from ..extensions import POST_SEPARATOR
from ..ml.evidence import Calibration, Evidence, gather_evidence
from ..ml.location_loss import location_loss
from ..ml.post_sources import Post, Sources
from .explanation import Explanation, explain_post
from .priors import Prior, apply_prior
from .stored import StoredPipe, check_top_k

MIN_COUNTRY_PROBABILITY = 0.001  # less likely countries are not listed
_PROFILE_DROPOUT = 0.25


class Geolocator(StoredPipe):
    factory = "geolocate"
    hide_labels = True

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "geolocate",
        *,
        threshold: float = 0.8,
        top_k: int = 5,
        prior: Prior | None = None,
        country_loss: float = 1.0,
        scorer: Callable | None = None,
    ) -> None:
        super().__init__(vocab, model, name, threshold=threshold, scorer=scorer)
        self.top_k = check_top_k(top_k)
        self.country_loss = country_loss
        self._cities: CitySet | None = None
        self._sources: Sources | None = None
        self.prior = prior

    @property
    def prior(self) -> Prior | None:
        return self._prior

    @prior.setter
    def prior(self, prior: Prior | None) -> None:
        self._prior = prior
        self._log_prior: Any = None

    @property
    def calibration(self) -> Calibration:
        self.require_weights()
        return Calibration(**self.cfg.get("calibration", {}))

    def log_prior(self) -> Any:
        """What is added to each city's logit: the natural prior, reshaped by the user's."""
        if self._log_prior is None:
            if self.prior and not self._is_relative:
                raise ValueError("The paper's model has a prior built in, and cannot take another.")
            self._log_prior = apply_prior(self._natural_log_prior, self.prior, self.cities)
        return self._log_prior

    def set_natural_prior(self, probs: Any) -> None:
        self.cfg["log_prior"] = np.log(probs, dtype=float).round(3).tolist()
        self._log_prior = None

    @property
    def _natural_log_prior(self) -> Any:
        zeros = np.zeros(len(self.cities.cities))
        return np.array(self.cfg.get("log_prior", zeros), "f")

    @property
    def _is_relative(self) -> bool:
        """Whether logits are relative to a prior, so that those of a text and a profile add up."""
        return self.model.attrs.get("is_relative", False)

    @property
    def cities(self) -> CitySet:
        self.require_weights()
        if self._cities is None:
            self._cities = CitySet(self.cfg["label_set"])
        return self._cities

    @property
    def labels(self) -> tuple[str, ...]:
        return self.cities.labels if self.can_predict else ()

    @property
    def label_data(self) -> dict[str, Any] | None:
        return self.cfg["label_set"] if self.labels else None

    def fits_bundled_weights(self) -> bool:
        bundled = {key: value for key, value in GEOLOCATOR.items() if key != "@architectures"}
        return self.model.attrs["settings"] == bundled

    def on_load(self) -> None:
        super().on_load()
        self.has_weights = "label_set" in self.cfg
        self._cities = self._sources = self._log_prior = None

    def add_label(self, label: str) -> int:
        if label not in self.labels:
            raise ValueError(
                f"Cannot add {label!r}: a city needs a point. Give the whole label set as `labels` "
                "when you initialize the pipe."
            )
        return 0

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: dict[str, Any] | None = None,
        posts: Callable[[], Iterable[Any]] | None = None,
        natural: dict[str, float] | None = None,
        blur_km: dict[str, float] | None = None,
    ) -> None:
        """Start anew, with `labels` (by default our 5,000 cities) and what can be counted in
        `posts` (by default the examples). `Sources` explains the rest. With nothing to learn from,
        the bundled weights stay."""
        validate_get_examples(get_examples, "Geolocator.initialize")
        if labels is None and not any(eg.reference._.coordinates for eg in get_examples()):
            if self.can_predict:
                return
            raise ValueError(f"To train {self.name!r}, reference Docs need doc._.coordinates.")
        if labels is None:
            from ..gazetteer.city_labels import build_city_labels  # SciPy is slow to import

            labels = build_city_labels()
        self.cfg = {"label_set": labels}
        self.on_load()
        read = posts or (lambda: read_gold(get_examples()))
        sources = Sources(self.cities, read(), natural, blur_km)
        self.model.attrs["prepare"](self.model, self.cities, read(), sources)
        self.model.initialize()
        if self._is_relative:
            self.set_natural_prior(sources.natural_prior)
        self._sources = sources

    def predict(self, docs: Iterable[Doc]) -> Any:
        """(docs, cities) probabilities."""
        docs = list(docs)
        return self.probabilities([doc.text for doc in docs], [_profile(doc) for doc in docs])

    def probabilities(self, texts: Sequence[str], profiles: Sequence[str | None]) -> Any:
        calibration = self.calibration
        evidence = self.evidence(texts, profiles, calibration.clues)
        return evidence.probabilities(self.cities, self.log_prior(), calibration)

    def evidence(
        self, texts: Sequence[str], profiles: Sequence[str | None], clue_weight: float
    ) -> Evidence:
        """What the texts and the profiles say, before the other weights and the prior."""
        profiles = profiles if self._is_relative else ()
        return gather_evidence(self.model, len(self.cities.cities), texts, profiles, clue_weight)

    def is_blank(self, text: str, profile: str | None) -> bool:
        """Whether there is nothing to go by."""
        return not text.strip() and not (self._is_relative and profile and profile.strip())

    def explain(self, doc: Doc | str) -> Explanation:
        """The weight of each word in the answer, and the attention among the words."""
        text, profile = (doc, None) if isinstance(doc, str) else (doc.text, _profile(doc))
        self.require_weights()
        if self.is_blank(text, profile) or POST_SEPARATOR in text:
            raise ValueError("Only a single post that is not blank can be explained.")
        return explain_post(self, text, profile)

    def set_annotations(self, docs: Iterable[Doc], probs: Any) -> None:
        cities, is_possible = self.cities, np.isfinite(self.log_prior())
        for doc, row in zip(docs, probs, strict=True):
            doc.cats = {key: value for key, value in doc.cats.items() if key not in cities.index}
            if any(not token.is_space for token in doc) or not self.is_blank("", _profile(doc)):
                self._annotate(doc, row, is_possible)
            else:
                doc._.place = doc._.place_score = None
                doc._.candidates, doc._.countries = [], {}

    def _annotate(self, doc: Doc, probs: Any, is_possible: Any) -> None:
        cities, attributes = self.cities, doc._
        count = min(self.top_k, len(probs))
        top = np.flatnonzero((probs >= np.partition(probs, -count)[-count]) & is_possible)
        top = top[np.argsort(-probs[top], kind="stable")[:count]]
        best = list(zip(top.tolist(), probs[top].tolist(), strict=True))
        doc.cats.update({cities.labels[i]: p for i, p in best})
        attributes.candidates = [(cities.cities[i], p) for i, p in best]
        countries = cities.by_country(probs)
        listed = np.argsort(-countries)[: max(1, (countries >= MIN_COUNTRY_PROBABILITY).sum())]
        shares = zip(listed.tolist(), countries[listed].tolist(), strict=True)
        attributes.countries = {cities.country_codes[i]: min(p, 1.0) for i, p in shares}
        chosen = self.choose_area(probs) if countries[listed[0]] >= self.threshold else None
        attributes.place = chosen and cities.areas[chosen[0]]
        attributes.place_score = chosen and chosen[1]

    def choose_area(self, probs: Any) -> tuple[int, float] | None:
        """The number and probability of the finest area that reaches the threshold."""
        first = 0
        for level in (probs, self.cities.by_province(probs), self.cities.by_country(probs)):
            if len(level) and level[best := level.argmax()] >= self.threshold:
                return first + int(best), min(float(level[best]), 1.0)
            first += len(level)
        return None

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, "Geolocator.update")
        if posts := list(read_gold(examples)):
            set_dropout_rate(self.model, drop)
            losses[self.name] += self._learn(posts)
            if sgd not in (None, False):
                self.finish_update(sgd)
        return losses

    def _learn(self, posts: list[Post]) -> float:
        cities = self.cities
        if self._sources is None:  # a loaded pipe is trained on, under the prior that it has
            self._sources = Sources(cities)
            self._sources.priors = np.exp(self._natural_log_prior)[None]
        # The text must learn to do without the profile too.
        posts = [
            p._replace(profile=None) if random.random() < _PROFILE_DROPOUT else p for p in posts
        ]
        passages, owners = self._sources.passages(posts, profiles=self._is_relative)
        logits, backprop = self.model.begin_update(passages)
        totals = self.model.ops.to_numpy(logits[: len(posts)])
        if self._is_relative:
            totals[owners[len(posts) :]] += logits[len(posts) :]
            totals += np.log(self._sources.priors, dtype="f")[self._sources.numbers(posts)]
        near, possible = self._sources.possible_cities(posts)
        loss, gradient = location_loss(totals, near, possible, cities, self.country_loss)
        backprop(self.model.ops.asarray(gradient[owners]))
        return loss

    def finish_update(self, sgd: Any) -> None:
        super().finish_update(sgd)
        if step_table := self.model.attrs.get("finish_update"):
            step_table(self.model, sgd.learn_rate)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return super().score(examples, cities=self.cities, **kwargs)


def _profile(doc: Doc) -> str | None:
    profile = doc._.profile_location
    if profile is not None and not isinstance(profile, str):
        raise ValueError(f"doc._.profile_location is a string or None, but got {profile!r}.")
    return profile


def read_gold(examples: Iterable[Example]) -> Iterator[Post]:
    """The examples that have gold coordinates."""
    for example in examples:
        gold, doc = example.reference, example.predicted
        if point := gold._.coordinates:
            profile = _profile(doc) or _profile(gold)
            author, source = gold.user_data.get("author"), gold.user_data.get("source", "")
            yield Post(doc.text, tuple(point), None, profile, author, source)
