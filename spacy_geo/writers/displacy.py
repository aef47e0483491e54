"""A Doc's toponyms in displaCy, linked to GeoNames."""

from html import escape
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

_RESOLVED, _UNRESOLVED = "#bfe3dd", "#e4e4e4"


def render(doc: "Doc", spans_key: str = "toponyms", **settings: Any) -> str:
    """Show the spans in Jupyter; elsewhere, return HTML. `settings` are `displacy.render`'s."""
    from spacy import displacy
    from spacy.util import filter_spans

    ents = [_entity(span) for span in filter_spans(doc.spans.get(spans_key, ()))]
    return displacy.render({"text": doc.text, "ents": ents}, "ent", manual=True, **settings)


def _entity(span: "Span") -> dict[str, Any]:
    place = span._.place
    label = " ".join(filter(None, (place.kind, place.country))) if place else span.label_
    entity = {
        "start": span.start_char,
        "end": span.end_char,
        "label": escape(label),  # displaCy escapes the text alone
        "params": {"bg": _RESOLVED if place else _UNRESOLVED},
    }
    if place and place.geonameid:
        entity["kb_id"] = str(place.geonameid)
        entity["kb_url"] = f"https://www.geonames.org/{place.geonameid}"
    return entity
