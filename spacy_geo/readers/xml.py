"""XML files of any number of articles, parsed one article at a time."""

import html
from collections.abc import Callable, Iterator
from typing import IO

from lxml import etree

from .bioc import parse_bioc_xml
from .jats import parse_jats
from .pubmed import parse_pubmed
from .record import MAX_BYTES, MAX_NODES, TOO_LONG, Columns, Problem, Record, UnknownFormat

MAX_DEPTH = 256  # libxml2's own
_PARSERS: dict[str, Callable[[etree._Element, str, Columns], Record | Problem]] = {
    "article": parse_jats,
    "PubmedArticle": parse_pubmed,
    "PubmedBookArticle": parse_pubmed,
    "document": parse_bioc_xml,
}


def read_xml(file: IO[bytes], name: str, columns: Columns) -> Iterator[Record | Problem]:
    """The articles' tags tell the format."""
    number = 0
    try:
        for number, element in enumerate(_articles(file), start=1):
            where = name if number == 1 else f"{name}:{number}"
            yield _PARSERS[element.tag](element, where, columns)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise ValueError(f"nested deeper than the limit of {MAX_DEPTH} elements") from error
        raise ValueError(f"broken XML: {error.msg}") from error
    if not number:
        raise UnknownFormat("this XML holds no JATS, PubMed or BioC article")


def _articles(file: IO[bytes]) -> Iterator[etree._Element]:
    """No DTD is loaded and no entity is expanded, so nothing but the file itself is read."""
    parser = etree.XMLPullParser(
        tag=[f"{{*}}{tag}" for tag in _PARSERS],
        resolve_entities=False,
        remove_comments=True,
        remove_pis=True,
    )
    size = tags = 0
    while chunk := file.read(1 << 16):
        size += len(chunk)
        tags += sum(map(chunk.count, (b"<", b"=", b"&"))) - chunk.count(b"</")
        if size > MAX_BYTES:
            raise ValueError(TOO_LONG)
        if tags > MAX_NODES:
            raise ValueError(f"more than the limit of {MAX_NODES:,} XML tags in one document")
        parser.feed(chunk)
        for _, element in parser.read_events():
            yield _simplify(element)
            element.clear()
            for done in (element, *element.iterancestors()):
                while done.getprevious() is not None:
                    del done.getparent()[0]
            size = tags = 0
    parser.close()


def _simplify(article: etree._Element) -> etree._Element:
    """Drop namespaces, and spell out the entities that JATS shares with HTML, such as &eacute;."""
    for element in list(article.iter()):
        if element.tag is etree.Entity:
            spelled = etree.Element("entity")
            spelled.text, spelled.tail = html.unescape(element.text), element.tail
            element.getparent().replace(element, spelled)
        elif element.tag[0] == "{":
            element.tag = element.tag.rpartition("}")[2]
    etree.strip_tags(article, "entity")
    return article
