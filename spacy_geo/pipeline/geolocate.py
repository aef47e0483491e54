"""The `geolocate` pipe: where was this post written?"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model

from ..cities import CitySet
from ..defaults import GEOLOCATOR
from ..ml.geolocator import learn_vocabulary
from .stored import StoredPipe, check_top_k

MIN_COUNTRY_PROBABILITY = 0.001  # less likely countries are not listed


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
        country_loss: float = 1.0,
        scorer: Callable | None = None,
    ) -> None:
        super().__init__(vocab, model, name, threshold=threshold, scorer=scorer)
        self.top_k = check_top_k(top_k)
        self.country_loss = country_loss
        self._cities: CitySet | None = None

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
        settings = self.model.attrs["settings"]
        return all(GEOLOCATOR[key] == value for key, value in settings.items())

    def on_load(self) -> None:
        super().on_load()
        self.has_weights = "label_set" in self.cfg
        self._cities = None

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
        texts: Callable[[], Iterable[str]] | None = None,
    ) -> None:
        """Start anew, with `labels` (by default our 3,500 cities) and the words of `texts` (by
        default the examples'). With nothing to learn from, the bundled weights stay."""
        validate_get_examples(get_examples, "Geolocator.initialize")
        if labels is None and not any(eg.reference._.coordinates for eg in get_examples()):
            if self.can_predict:
                return
            raise ValueError(f"To train {self.name!r}, reference Docs need doc._.coordinates.")
        if labels is None:
            from ..gazetteer.city_labels import build_city_labels  # SciPy is slow to import

            labels = build_city_labels()
        self.cfg["label_set"] = labels
        self.on_load()
        learn_vocabulary(self.model, texts() if texts else (eg.text for eg in get_examples()))
        # Not set_dim: it refuses to resize a layer, as training a loaded pipe anew must.
        self.model._dims["nO"] = len(self.cities.cities) + len(self.cities.countries)
        self.model.initialize()

    def update(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, float]:
        self.require_weights()
        return super().update(examples, **kwargs)

    def predict(self, docs: Iterable[Doc]) -> Any:
        """(docs, cities) probabilities."""
        count = len(self.cities.cities)
        logits = self.model.predict(list(docs))
        return self.model.ops.to_numpy(_softmax(self.model.ops.xp, logits[:, :count]))

    def set_annotations(self, docs: Iterable[Doc], probs: Any) -> None:
        cities = self.cities
        for doc, row in zip(docs, probs, strict=True):
            doc.cats = {key: value for key, value in doc.cats.items() if key not in cities.index}
            doc._.place = doc._.place_score = None
            if all(token.is_space for token in doc):
                doc._.candidates, doc._.countries = [], {}
            else:
                self._annotate(doc, row)

    def _annotate(self, doc: Doc, probs: Any) -> None:
        cities = self.cities
        top = np.argpartition(-probs, min(self.top_k, len(probs)) - 1)[: self.top_k]
        top = top[np.argsort(-probs[top], kind="stable")]
        doc.cats.update({cities.labels[i]: float(probs[i]) for i in top})
        doc._.candidates = [(cities.cities[i], probs[i]) for i in top]
        countries = cities.by_country(probs)
        listed = np.argsort(-countries)[: max(1, (countries >= MIN_COUNTRY_PROBABILITY).sum())]
        doc._.countries = {cities.country_codes[i]: float(countries[i]) for i in listed}
        for places, level in (
            (cities.cities, probs),
            (cities.provinces, cities.by_province(probs)),
            (cities.countries, countries),
        ):
            if len(level) and level[best := level.argmax()] >= self.threshold:
                doc._.place, doc._.place_score = places[best], float(level[best])
                break

    def get_loss(self, examples: Sequence[Example], scores: Any) -> tuple[float, Any]:
        """The city's cross-entropy plus the country's: equation 25, averaged over the posts."""
        xp = self.model.ops.xp
        cities = self.cities
        points = [example.reference._.coordinates for example in examples]
        rows = np.flatnonzero([point is not None for point in points])
        gradient = xp.zeros_like(scores)
        if not len(rows):
            return 0.0, gradient
        city = cities.nearest(*np.array([points[i] for i in rows]).T)
        count, loss = len(cities.cities), 0.0
        for columns, truth, weight in (
            (slice(count), city, 1.0),
            (slice(count, None), cities.country_of[city], self.country_loss),
        ):
            probs = _softmax(xp, scores[rows, columns])
            loss -= weight * float(xp.log(probs[xp.arange(len(rows)), truth] + 1e-12).mean())
            probs[xp.arange(len(rows)), truth] -= 1
            gradient[rows, columns] = probs * (weight / len(rows))
        return loss, gradient

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return super().score(examples, cities=self.cities, **kwargs)


def _softmax(xp: Any, logits: Any) -> Any:
    # The floor keeps probabilities out of the subnormal range, where a CPU is many times slower.
    probs = xp.exp(xp.maximum(logits - logits.max(axis=1, keepdims=True), -40))
    return probs / probs.sum(axis=1, keepdims=True)
