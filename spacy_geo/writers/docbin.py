"""spaCy's DocBin: a Doc for each result, with its spans and attributes."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, BinaryIO

from .. import PIPES, load
from ..place import Place
from .result import Result
from .rows import as_text

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Span


def write_docbin(results: Iterable[Result], file: BinaryIO) -> None:
    """The format is one compressed block, so all of it is in memory until the end."""
    from spacy.tokens import DocBin

    nlp = load(exclude=PIPES)
    docs = (_to_doc(nlp, result) for result in results)
    file.write(DocBin(docs=docs, store_user_data=True).to_bytes())


def _to_doc(nlp: "Language", result: Result) -> "Doc":
    from ..annotations import AnnotatedText, Mention
    from ..extensions import TOPONYMS

    if "toponyms" in result.fields:
        found = result.fields["toponyms"]
        mentions = tuple(Mention(m["start"], m["end"], *_gold(m["place"])) for m in found)
        doc = AnnotatedText(result.text, mentions).to_doc(nlp)
        doc.set_ents(list(doc.spans[TOPONYMS]))
        for span, mention in zip(doc.spans[TOPONYMS], found, strict=True):
            span._.toponym_score = mention["score"]
            _set_place(span, mention)
    else:
        doc = nlp.make_doc(result.text)
        _set_place(doc, result.fields)
        cities = result.fields.get("candidates", ())
        doc._.candidates = [(Place(**city["place"]), city["score"]) for city in cities]
    for name, value in result.join({}, result.ids).items():
        doc.user_data[name] = as_text(value)
    return doc


def _gold(place: dict[str, Any] | None) -> tuple[Any, Any]:
    return (place["geonameid"], (place["lat"], place["lon"])) if place else (None, None)


def _set_place(owner: "Doc | Span", answer: dict[str, Any]) -> None:
    owner._.place = answer["place"] and Place(**answer["place"])
    owner._.place_score = answer.get("place_score")
