"""BioC, as XML or JSON, from PubTator, PMC and Auto-CORPus."""

from collections.abc import Iterator, Mapping
from typing import Any

from lxml.etree import _Element as Element

from .article import (
    ABSTRACT,
    ACKNOWLEDGEMENTS,
    AFFILIATIONS,
    REFERENCES,
    TITLE,
    Block,
    build_article,
    parse_ids,
    table_text,
    within,
)
from .record import Columns, Problem, Record

_SECTIONS = {
    **dict.fromkeys(("title", "front", "document title"), TITLE),
    **dict.fromkeys(("ref", "references", "references section"), REFERENCES),
    **dict.fromkeys(("affiliation", "author information section"), AFFILIATIONS),
    "abstract": ABSTRACT,
    "ack_fund": ACKNOWLEDGEMENTS,
    "intro": "Introduction",
    "discuss": "Discussion",
    "concl": "Conclusions",
    "fig": "Figure",
    "suppl": "Supplementary material",
    "comp_int": "Competing interests",
    "auth_cont": "Author contributions",
    "abbr": "Abbreviations",
}


def parse_bioc_xml(document: Element, where: str, columns: Columns) -> Record | Problem:
    def as_json(element: Element) -> dict[str, Any]:
        return {
            "id": element.findtext("id"),
            "text": "".join(element.xpath("text//text()")),
            "infons": {infon.get("key", ""): infon.text for infon in element.iterfind("infon")},
            "passages": list(map(as_json, element.iterfind("passage"))),
            "sentences": list(map(as_json, element.iterfind("sentence"))),
        }

    return _parse_document(as_json(document), {}, where, columns)


def is_bioc(value: Any) -> bool:
    """Whether a JSON value is a BioC document or a collection of them."""
    if not isinstance(value, dict):
        return False
    documents = value.get("documents") or value.get("PubTator3") or [value]
    first = documents[0] if isinstance(documents, list) else None
    return isinstance(first, dict) and "infons" in first and "passages" in first


def parse_bioc_json(
    value: dict[str, Any], where: str, columns: Columns
) -> Iterator[Record | Problem]:
    documents = value.get("documents") or value.get("PubTator3") or [value]
    for number, document in enumerate(documents, start=1):
        is_alone = len(documents) == 1
        place = where if is_alone else f"{where}:{number}"
        try:
            yield _parse_document(document, value if is_alone else {}, place, columns)
        except (AttributeError, TypeError) as error:
            yield Problem(place, f"not a BioC document: {error}")


def _parse_document(
    document: Mapping[str, Any], collection: Mapping[str, Any], where: str, columns: Columns
) -> Record | Problem:
    passages = document.get("passages") or []
    own_id = str(document.get("id") or "").strip()
    found = [
        (key.removeprefix("article-id_"), str(value))
        for holder in (*passages[:1], document, collection)
        for key, value in (holder.get("infons") or {}).items()
    ]
    ids = parse_ids(found)
    # A bare number is a PMID in PubTator's abstracts, but a PMCID in full texts, which state both.
    is_abstract = any(_infon(passage, "type") == "abstract" for passage in passages)
    if own_id.upper().startswith("PMC") or (is_abstract and not ids.keys() - {"doi"}):
        ids = parse_ids([*found, ("pmid" if own_id.isdigit() else "pmcid", own_id)])
    if ids.get("pmcid") == f"PMC{own_id}":
        own_id = ids["pmcid"]
    return build_article(own_id or where, ids, map(_block, passages), columns, where)


def _infon(passage: Mapping[str, Any], key: str) -> str:
    return str((passage.get("infons") or {}).get(key) or "")


def _block(passage: Mapping[str, Any]) -> Block:
    sentences = (sentence.get("text") or "" for sentence in passage.get("sentences") or ())
    text = passage.get("text") or " ".join(sentences)
    heading = _infon(passage, "section_title_1")
    kind = (_infon(passage, "section_type") or heading or _infon(passage, "type")).lower()
    section = _SECTIONS.get(kind) or _SECTIONS.get(_infon(passage, "iao_name_1"))
    if _infon(passage, "type") == "table":  # PMC ends a row with a tab, a space and a tab
        rows = tuple(tuple(row.split("\t")) for row in text.rstrip("\t ").split("\t \t"))
        return Block("Table", table_text(rows), rows)
    section = section or heading or kind.capitalize()
    return Block(within(section, _infon(passage, "section_title_2")), text)
