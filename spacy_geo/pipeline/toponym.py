"""The `toponym` pipe: which spans of a text are place names?"""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, NumpyOps

from ..annotations import AnnotatedText
from ..defaults import TOPONYM_THRESHOLD
from ..extensions import TOPONYMS
from ..ml.tags import UNCALIBRATED, UNKNOWN, WordTags, decode_spans, encode_spans
from .stored import StoredPipe

LABEL = "LOC"
ScoredOffsets = list[tuple[int, int, float]]


class ToponymDetector(StoredPipe):
    factory = "toponym"

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "toponym",
        *,
        spans_key: str = TOPONYMS,
        threshold: float = TOPONYM_THRESHOLD,
        set_ents: bool = True,
        scorer: Callable | None = None,
    ) -> None:
        super().__init__(vocab, model, name, threshold=threshold, scorer=scorer)
        self.spans_key = spans_key
        self.set_ents = set_ents
        vocab.strings.add(LABEL)

    @property
    def labels(self) -> tuple[str, ...]:
        return (LABEL,)

    @property
    def label_data(self) -> None:
        return None

    @property
    def is_trainable(self) -> bool:
        return not self.fits_bundled_weights()

    def fits_bundled_weights(self) -> bool:
        return self.model.name == "onnx_timbert"

    def add_label(self, label: str) -> int:
        if label != LABEL:
            raise ValueError(f"{self.name!r} has the one label {LABEL}, and cannot add {label!r}.")
        return 0

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Load the backbone of a trainable model. An exported model keeps its weights."""
        validate_get_examples(get_examples, "ToponymDetector.initialize")
        if self.is_trainable:
            self.model.initialize(X=[example.predicted for example in islice(get_examples(), 10)])
            self.has_weights = True

    def update(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, float]:
        if not self.is_trainable:
            raise ValueError(
                f"{self.name!r} has an exported model, which cannot be trained. Leave it out with "
                "frozen_components or nlp.select_pipes, or use spacy_geo.Timbert.v1."
            )
        return super().update(examples, **kwargs)

    def predict(self, docs: Iterable[Doc]) -> list[ScoredOffsets]:
        """For each document, its toponyms as (start, end, probability) in characters."""
        docs = list(docs)
        if not any(len(doc) for doc in docs):
            return [[] for _ in docs]
        self.require_weights()
        tags = self.model.predict(docs)
        by_doc = np.split(self._probabilities(tags), _cuts(tags))
        return [self._decode(words, probs) for words, probs in zip(tags, by_doc, strict=True)]

    def _probabilities(self, tags: Sequence[WordTags]) -> Any:
        """For the words of all documents, as one array on the CPU."""
        ops: Any = self.model.ops
        logits = ops.to_numpy(ops.xp.concatenate([words.logits for words in tags]))
        return NumpyOps().softmax(logits) if len(logits) else logits

    def _decode(self, tags: WordTags, probs: Any) -> ScoredOffsets:
        calibration = self.cfg.get("calibration", UNCALIBRATED)
        return [
            (int(tags.starts[start]), int(tags.ends[end - 1]), score)
            for start, end, score in decode_spans(probs, tags.forms, self.threshold, calibration)
        ]

    def set_annotations(self, docs: Iterable[Doc], found: Sequence[ScoredOffsets]) -> None:
        for doc, offsets in zip(docs, found, strict=True):
            group = doc.spans.get(self.spans_key)
            earlier = () if group is None else group.attrs.get("ents", ())
            spans = _widen_to_tokens(doc, offsets)
            doc.spans[self.spans_key] = spans
            if self.set_ents:
                doc.spans[self.spans_key].attrs["ents"] = _add_entities(doc, spans, earlier)

    def get_loss(
        self, examples: Iterable[Example], scores: Sequence[WordTags]
    ) -> tuple[float, list[Any]]:
        """Cross-entropy over the words with a known tag, averaged over the examples."""
        ops: Any = self.model.ops
        gold = [self._gold_tags(*pair) for pair in zip(examples, scores, strict=True)]
        tags = np.concatenate(gold)
        known = np.flatnonzero(tags != UNKNOWN)
        gradient = self._probabilities(scores) * (tags != UNKNOWN)[:, None]
        loss = -float(np.log(gradient[known, tags[known]] + 1e-12).sum())
        gradient[known, tags[known]] -= 1
        return loss / len(scores), ops.xp.split(ops.asarray(gradient / len(scores)), _cuts(scores))

    def _gold_tags(self, example: Example, words: WordTags) -> Any:
        gold = AnnotatedText.from_doc(example.reference, self.spans_key)
        if gold is None:
            return np.full(len(words.starts), UNKNOWN)
        if gold.text != example.predicted.text:
            raise ValueError(
                "The two Docs of an example must have the same text, white space "
                f"included: {gold.text[:60]!r} and {example.predicted.text[:60]!r} differ."
            )
        return encode_spans(words, gold.offsets, gold.unannotated)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return super().score(examples, **{"spans_key": self.spans_key, **kwargs})


def _cuts(tags: Sequence[WordTags]) -> list[int]:
    return np.cumsum([len(words.starts) for words in tags])[:-1].tolist()


def _widen_to_tokens(doc: Doc, offsets: ScoredOffsets) -> list[Span]:
    """Make spans of the Doc's own tokens. Names that share a token become one span."""
    merged: ScoredOffsets = []
    for start, end, score in offsets:
        span = doc.char_span(start, end, alignment_mode="expand")
        if span is None or not len(span):
            continue
        if merged and span.start < merged[-1][1]:
            merged[-1] = merged[-1][0], span.end, max(score, merged[-1][2])
        else:
            merged.append((span.start, span.end, score))
    spans = [Span(doc, start, end, LABEL) for start, end, _ in merged]
    for span, (_, _, score) in zip(spans, merged, strict=True):
        span._.toponym_score = score
    return spans


def _add_entities(doc: Doc, spans: list[Span], earlier: Iterable[Sequence[int]]) -> list[list[int]]:
    """Replace our `earlier` entities by the spans that have room, and return their tokens.

    Other tokens stay as they are, so a later `ner` is free to label them.
    """
    ours = {tuple(pair) for pair in earlier}
    stale = [e for e in doc.ents if e.label_ == LABEL and (e.start, e.end) in ours] if ours else []
    if stale:
        doc.set_ents([], missing=stale, default="unmodified")
    added = [span for span in spans if not any(token.ent_type for token in span)]
    if added:
        doc.set_ents(added, default="unmodified")
    return [[span.start, span.end] for span in added]
