"""Resolution scores. An answer is right with the gold GeoNames id, or within 161 km."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import registry

from ..annotations import AnnotatedText, Mention
from ..extensions import TOPONYMS
from ..gazetteer.names import name_key
from ..gazetteer.store import Gazetteer
from ..geodesy import NEAR_KM, distance_km
from ..ml.ranker_loss import gold_point
from .toponym_scorer import is_unannotated

CONFIDENT = 0.9
Pair = tuple[str, int | None]


class _Outcome(NamedTuple):
    pair: Pair
    right: bool
    exact: bool
    score: float | None  # None where the name was missed or left unresolved
    id_held: bool
    reachable: bool


@registry.scorers("spacy_geo.geocode_scorer.v1")
def make_geocode_scorer() -> Callable[..., dict[str, Any]]:
    return score_resolution


def name_place_pair(gold: AnnotatedText, mention: Mention) -> Pair:
    return name_key(gold.text[mention.start : mention.end]), mention.geonameid


def score_resolution(
    examples: Iterable[Example],
    *,
    gazetteer: Gazetteer,
    resolved: Callable[[Doc], list[Span]],
    spans_key: str = TOPONYMS,
    seen: Collection[Pair] | None = None,
    **kwargs: Any,
) -> dict[str, Any]:
    """Score the gold mentions that have an id or a point, against spans with the same offsets.

    With detected spans `geocode_acc` is the end-to-end recall, and `geocode_p` the share of all
    resolved spans that are right. `seen` holds the name-to-place pairs of the training data.
    """
    documents: list[list[_Outcome]] = []
    spurious = 0
    for example in examples:
        if (gold := AnnotatedText.from_doc(example.reference, spans_key)) is None:
            continue
        spans = {(span.start_char, span.end_char): span for span in resolved(example.predicted)}
        if outcomes := list(judge(gold, spans, gazetteer)):
            documents.append(outcomes)
        extra = spans.keys() - {(mention.start, mention.end) for mention in gold.mentions}
        spurious += sum(bool(spans[key]._.place) and not is_unannotated(key, gold) for key in extra)
    every = [outcome for outcomes in documents for outcome in outcomes]
    answers = [outcome.right for outcome in every if outcome.score is not None]
    confident = [outcome.right for outcome in every if (outcome.score or 0) >= CONFIDENT]
    recall = _mean([outcome.right for outcome in every])
    precision = _mean(answers + [False] * spurious) if every else None
    scores = {
        "mentions": len(every),
        "acc": recall,
        "macro_acc": _mean([_mean([o.right for o in outcomes]) for outcomes in documents]),
        "exact_acc": _mean([outcome.exact for outcome in every]),
        "p": precision,
        "f": precision and recall and 2 * precision * recall / (precision + recall),
        "confident_acc": _mean(confident),
        "confident_share": len(confident) / len(every) if every else None,
        "ids_held": _mean([outcome.id_held for outcome in every if outcome.pair[1]]),
        "ceiling": _mean([outcome.reachable for outcome in every]),
    }
    if seen is not None:
        unseen = [outcome.right for outcome in every if outcome.pair not in seen]
        scores |= {"unseen_mentions": len(unseen), "unseen_acc": _mean(unseen)}
    return {f"geocode_{key}": value for key, value in scores.items()}


def judge(
    gold: AnnotatedText, spans: dict[tuple[int, int], Span], gazetteer: Gazetteer
) -> Iterator[_Outcome]:
    for mention in gold.mentions:
        if not (mention.geonameid or mention.point):
            continue
        point = gold_point(mention, gazetteer)
        span = spans.get((mention.start, mention.end))
        place = None if span is None else span._.place
        exact = bool(place and mention.geonameid and place.geonameid == mention.geonameid)
        entries = gazetteer.lookup(gold.text[mention.start : mention.end])
        yield _Outcome(
            pair=name_place_pair(gold, mention),
            right=exact or _any_near([place] if place else [], point),
            exact=exact,
            score=None if span is None else span._.place_score,
            id_held=bool(mention.geonameid and gazetteer.get(mention.geonameid)),
            reachable=any(e.id == mention.geonameid for e in entries) or _any_near(entries, point),
        )


def _any_near(places: Collection[Any], point: tuple[float, float] | None) -> bool:
    if not (places and point):
        return False
    distances = distance_km([p.lat for p in places], [p.lon for p in places], *point)
    return bool(distances.min() <= NEAR_KM)


def _mean(values: Collection[Any]) -> float | None:
    return sum(values) / len(values) if values else None
