"""PubMed XML: citations with their abstracts."""

from collections.abc import Iterator

from lxml.etree import _Element as Element

from .article import (
    ABSTRACT,
    AFFILIATIONS,
    REFERENCES,
    TITLE,
    Block,
    build_article,
    parse_ids,
    within,
)
from .jats import inline_text
from .record import Columns, Problem, Record


def parse_pubmed(article: Element, where: str, columns: Columns) -> Record | Problem:
    """The ids in its lists of references and comments are other articles'."""
    found = article.xpath("*/PMID | */ArticleIdList/ArticleId | */Article/ELocationID")
    ids = parse_ids((e.get("IdType") or e.get("EIdType") or e.tag, e.text) for e in found)
    return build_article(ids.get("pmid", where), ids, _blocks(article), columns, where)


def _blocks(article: Element) -> Iterator[Block]:
    titles = article.xpath(".//ArticleTitle") or article.xpath(".//BookTitle")
    for title in titles[:1]:
        yield Block(TITLE, inline_text(title) or inline_text(article.find(".//VernacularTitle")))
    for part in article.iter("AbstractText"):
        yield Block(within(ABSTRACT, part.get("Label", "").capitalize()), inline_text(part))
    for affiliation in dict.fromkeys(map(inline_text, article.iter("Affiliation"))):
        yield Block(AFFILIATIONS, affiliation)
    for citation in article.iter("Citation"):
        yield Block(REFERENCES, inline_text(citation))
